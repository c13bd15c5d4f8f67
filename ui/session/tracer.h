#pragma once

#include <QObject>
#include <QTimer>

#include "core/examine/examination.h"
#include "core/source/kernels.h"
#include "core/trace/replay.h"
#include "ui/session/background.h"
#include "ui/session/refit.h"

namespace gridlens::ui {

/// The window's link to the tracer. It keeps the last good examination while the next is made, and
/// none of its functions waits.
class Tracer : public QObject {
  Q_OBJECT

 public:
  struct Request {
    Document document;
    Gpu gpu;
    std::size_t launch = 0;

    friend bool operator==(const Request&, const Request&) = default;
  };
  enum class Work : std::uint8_t { None, Quick, All, Sizes };

  explicit Tracer(Compiler& compiler);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() override;

  /// Examines a launch, unless it is the one last asked for. Typing first gets a moment to go on.
  void request(const Request& request, bool typing);
  /// Stops all work and drops every result.
  void forget();
  /// The block to replay; with none, the first that was traced.
  void select_block(std::optional<Count> block);
  void trace_all();
  void try_sizes();
  void cancel();

  [[nodiscard]] Work work() const { return work_; }
  /// How much of the work is done, out of how much; 0 out of 0 if that is not known.
  [[nodiscard]] std::pair<Count, Count> progress() const { return progress_; }
  /// Why the last request that ended gave no examination.
  [[nodiscard]] const std::optional<Error>& problem() const { return problem_; }
  /// The examination is of an earlier request.
  [[nodiscard]] bool stale() const { return stale_ && examination_; }

  [[nodiscard]] const std::vector<DeclaredKernel>& kernels() const { return kernels_; }
  /// The kernel as it last compiled.
  [[nodiscard]] const Fitting& fitting() const { return fitting_; }
  [[nodiscard]] const std::shared_ptr<const Examination>& examination() const {
    return examination_;
  }
  /// Null unless the examination has one.
  [[nodiscard]] const Trace* trace() const {
    if (!examination_) return nullptr;
    const std::optional<Trace>& traced = examination_->trace;
    return traced ? &*traced : nullptr;
  }
  /// Null until it is ready.
  [[nodiscard]] const Replay* replay() const { return closeup_.replay.get(); }
  /// The selected block traced alone, if it lies outside the sample; else null.
  [[nodiscard]] const Examination* extra_block() const { return closeup_.alone.get(); }
  /// Why the selected block could not be replayed; usually empty.
  [[nodiscard]] const std::string& replay_problem() const { return closeup_.problem; }
  [[nodiscard]] const std::optional<Result<std::vector<SizeTrial>>>& trials() const {
    return trials_;
  }

 signals:
  void changed();
  void progressed();
  /// The kernel calls for this document in place of the one that was asked about.
  void refitted(const gridlens::Document& document);

 private:
  struct Closeup {
    std::shared_ptr<const Replay> replay;
    std::shared_ptr<const Examination> alone;
    std::string problem;
  };

  void start_fitting();
  void start_examining(TraceOptions::Blocks blocks);
  void start_replay();
  void begin(Work work);
  void fail(const Error& error);
  /// For a job to pass to the tracer.
  [[nodiscard]] BlockProgress reporter(const std::stop_token& stop);

  Compiler& compiler_;
  Request request_;
  Work work_ = Work::None;
  std::pair<Count, Count> progress_;
  std::optional<Error> problem_;
  bool stale_ = false;
  std::vector<DeclaredKernel> kernels_;
  Fitting fitting_;
  std::shared_ptr<const Examination> examination_;
  std::optional<Count> block_;
  Closeup closeup_;
  std::optional<Result<std::vector<SizeTrial>>> trials_;
  QTimer pause_;
  // Declared last, so their threads end before what they use does.
  Background jobs_;
  Background replays_;
};

}  // namespace gridlens::ui
