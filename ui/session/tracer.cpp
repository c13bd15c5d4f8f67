#include "ui/session/tracer.h"

namespace gridlens::ui {
namespace {

constexpr int typing_pause_ms = 300;
constexpr Count progress_steps = 200;

Count first_traced(const Trace& trace) { return trace.sample.empty() ? 0 : trace.sample.front(); }

}  // namespace

Tracer::Tracer(Compiler& compiler) : compiler_(compiler) {
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &Tracer::start_fitting);
}

// One job may be waiting for the compiler that the other holds.
Tracer::~Tracer() { jobs_.stop(); }

void Tracer::request(const Request& request, bool typing) {
  if (request == request_) return;
  // The last good picture is worth keeping only if it is of the same file.
  const auto& known = fitting_.document.kernel;
  const bool same_file =
      known && request.document.kernel && known->path == request.document.kernel->path;
  if (!same_file) problem_.reset();
  if (!same_file ||
      (examination_ && examination_->plan.own_kernel != has_own_kernel(request.document))) {
    replays_.stop();
    examination_.reset();
    closeup_ = {};
  }
  if (!same_file || !has_own_kernel(request.document)) fitting_ = {.document = request.document};
  request_ = request;
  stale_ = true;
  trials_.reset();
  jobs_.stop();
  begin(Work::Quick);
  pause_.start(typing ? typing_pause_ms : 0);
}

void Tracer::forget() {
  if (!request_.document.kernel) return;
  pause_.stop();
  jobs_.stop();
  replays_.stop();
  request_ = {};
  work_ = Work::None;
  problem_.reset();
  kernels_.clear();
  fitting_ = {};
  examination_.reset();
  closeup_ = {};
  trials_.reset();
}

void Tracer::begin(Work work) {
  work_ = work;
  progress_ = {};
}

void Tracer::fail(const Error& error) {
  work_ = Work::None;
  problem_ = error;
  emit changed();
}

void Tracer::cancel() {
  pause_.stop();
  jobs_.stop();
  work_ = Work::None;
  emit changed();
}

BlockProgress Tracer::reporter(const std::stop_token& stop) {
  return [this, stop, reported = std::make_shared<Count>(-1)](Count done, Count total) {
    const Count step = done / std::max<Count>(total / progress_steps, 1);
    if (std::exchange(*reported, step) == step) return;
    jobs_.post(stop, [this, done, total] {
      progress_ = {done, total};
      emit progressed();
    });
  };
}

void Tracer::start_fitting() {
  if (!has_own_kernel(request_.document)) {
    start_examining(TraceOptions::Blocks::Quick);
    return;
  }
  jobs_.start(
      [this, asked = request_, before = fitting_](const std::stop_token& stop) {
        return std::pair(kernels_in(asked.document.kernel.value_or(Kernel{})),
                         refit(asked.document, before, asked.gpu, asked.launch, compiler_, stop));
      },
      [this](const std::pair<std::vector<DeclaredKernel>, Result<Fitting>>& result) {
        const auto& [kernels, fitting] = result;
        kernels_ = kernels;
        if (!fitting) {
          fail(fitting.error());
          return;
        }
        fitting_ = *fitting;
        problem_.reset();
        if (fitting->document != request_.document) {
          emit refitted(fitting->document);
          return;
        }
        start_examining(TraceOptions::Blocks::Quick);
        emit changed();
      });
}

void Tracer::start_examining(TraceOptions::Blocks blocks) {
  using Examined = Result<std::shared_ptr<const Examination>>;
  jobs_.start(
      [this, asked = request_, blocks](const std::stop_token& stop) -> Examined {
        ASSIGN_OR_RETURN(Examination examination,
                         examine(asked.document, asked.gpu, asked.launch, compiler_,
                                 {.blocks = blocks, .footprints = true}, stop, reporter(stop)));
        return std::make_shared<const Examination>(std::move(examination));
      },
      [this](const Examined& examined) {
        if (!examined) {
          fail(examined.error());
          return;
        }
        work_ = Work::None;
        problem_.reset();
        stale_ = false;
        examination_ = *examined;
        start_replay();
        emit changed();
      });
}

void Tracer::trace_all() {
  if (trace() == nullptr || stale_) return;
  begin(Work::All);
  start_examining(TraceOptions::Blocks::All);
  emit progressed();
}

void Tracer::try_sizes() {
  if (!examination_ || stale_) return;
  begin(Work::Sizes);
  trials_.reset();
  jobs_.start(
      [this, asked = request_](const std::stop_token& stop) {
        return try_awkward_sizes(asked.document, asked.gpu, asked.launch, compiler_, stop,
                                 reporter(stop));
      },
      [this](const Result<std::vector<SizeTrial>>& trials) {
        work_ = Work::None;
        trials_ = trials;
        emit changed();
      });
  emit progressed();
}

void Tracer::select_block(std::optional<Count> block) {
  const std::optional<Count> before = std::exchange(block_, block);
  const Trace* traced = trace();
  if (traced != nullptr &&
      before.value_or(first_traced(*traced)) != block.value_or(first_traced(*traced)))
    start_replay();
}

void Tracer::start_replay() {
  replays_.stop();
  closeup_ = {};
  const Trace* traced = trace();
  if (traced == nullptr) return;
  const Count block = block_.value_or(first_traced(*traced));
  if (block >= traced->blocks_total) return;
  // The pointer to the trace stays good while the job holds its examination.
  const auto work = [this, whole = examination_, traced, block](const std::stop_token& stop) {
    auto replayed = gridlens::replay(whole->job, *traced, block, stop);
    if (!replayed) return Closeup{.problem = replayed.error().message};
    Closeup closeup{std::make_shared<const Replay>(*std::move(replayed))};
    if (traced->sample.empty() || std::ranges::binary_search(traced->sample, block)) return closeup;
    auto alone = examine(whole->document, whole->plan.gpu, whole->plan.launch, compiler_,
                         {TraceOptions::Blocks::One, block, true}, stop);
    if (alone) closeup.alone = std::make_shared<const Examination>(*std::move(alone));
    return closeup;
  };
  replays_.start(work, [this](const Closeup& closeup) {
    closeup_ = closeup;
    emit changed();
  });
}

}  // namespace gridlens::ui
