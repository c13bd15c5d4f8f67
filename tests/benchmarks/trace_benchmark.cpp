// Traces a tiled matrix product beside Oclgrind, with race checks on in both. Each run is a process
// of its own, timed from start to end, so both include compiling the kernel.

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>

#include <fmt/format.h>
#include <sys/resource.h>

#include "core/base/json.h"
#include "core/examine/compiled_launch.h"
#include "core/gpu/run.h"
#include "core/trace/trace.h"
#include "ui/files/files.h"

namespace gridlens {
namespace {

constexpr int side = 256;
constexpr int trace_rounds = 5;

/// One text for both languages, so that the algorithm is the same.
constexpr std::string_view product_source = R"(
KERNEL void product(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n, int k) {
  SHARED float a_tile[16][16];
  SHARED float b_tile[16][16];
  const int x = THREAD_X, y = THREAD_Y, row = BLOCK_Y * 16 + y, col = BLOCK_X * 16 + x;
  float sum = 0;
  for (int start = 0; start < k; start += 16) {
    a_tile[y][x] = a[row * k + start + x];
    b_tile[y][x] = b[(start + y) * n + col];
    BARRIER;
    for (int i = 0; i < 16; ++i) sum += a_tile[y][i] * b_tile[i][x];
    BARRIER;
  }
  c[row * n + col] = sum;
})";

std::string product_in(bool opencl) {
  constexpr auto words = std::to_array<std::array<const char*, 3>>({
      {"KERNEL", "__global__", "kernel"},
      {"GLOBAL", "", "global"},
      {"SHARED", "__shared__", "local"},
      {"THREAD_X", "threadIdx.x", "get_local_id(0)"},
      {"THREAD_Y", "threadIdx.y", "get_local_id(1)"},
      {"BLOCK_X", "blockIdx.x", "get_group_id(0)"},
      {"BLOCK_Y", "blockIdx.y", "get_group_id(1)"},
      {"BARRIER", "__syncthreads()", "barrier(CLK_LOCAL_MEM_FENCE)"},
  });
  std::string source(product_source);
  for (const auto& [word, cuda, other] : words)
    source = replaced(source, word, opencl ? other : cuda);
  return source;
}

double seconds_on(const QElapsedTimer& timer) { return real(timer.nsecsElapsed()) / 1e9; }

Result<Json> trace_product(int k, unsigned threads) {
  const Document document{.shape = fmt::format("{} x {}", side, k),
                          .axes = "N, K",
                          .launches = {{.entry = "product",
                                        .arguments = {"f32[N,K]=random", "f32[K,N]=random",
                                                      "f32[N,N]=zeros", "i32=N", "i32=K"},
                                        .block = "16, 16",
                                        .grid = "N / 16, N / 16"}},
                          .kernel = Kernel{.path = "product.cu", .source = product_in(false)}};
  Compiler compiler;
  ASSIGN_OR_RETURN(const Gpu gpu, gpu_for(document));
  ASSIGN_OR_RETURN(const CompiledLaunch launch, compile_launch(document, gpu, 0, compiler));
  ASSIGN_OR_RETURN(const TraceJob job, trace_job(launch));
  QElapsedTimer timer;
  timer.start();
  ASSIGN_OR_RETURN(const Trace traced,
                   trace(job, {.blocks = TraceOptions::Blocks::All, .threads = threads}));
  if (!traced.complete() || !traced.faults.empty()) return unavailable("The product has a fault.");
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return Json{{"trace", seconds_on(timer)},
              {"megabytes", real(usage.ru_maxrss) / 1024},
              {"instructions", traced.counters.thread_instructions}};
}

struct Finished {
  double seconds = 0;
  QByteArray output;
};

Result<Finished> run_to_end(const QString& program, const QStringList& arguments,
                            const QString& folder = {}) {
  QProcess process;
  process.setWorkingDirectory(folder);
  QElapsedTimer timer;
  timer.start();
  process.start(program, arguments);
  const bool ended = process.waitForFinished(-1) && process.exitCode() == 0;
  const QByteArray complaints = process.readAllStandardError();
  if (ended && complaints.isEmpty()) return Finished{seconds_on(timer), process.readAll()};
  return unavailable(fmt::format(
      "{} failed: {}", program.toStdString(),
      complaints.isEmpty() ? process.errorString().toStdString() : complaints.toStdString()));
}

Result<double> oclgrind_seconds() {
  const QTemporaryDir folder;
  RETURN_IF_ERROR(ui::write_file(folder.filePath("product.cl"), product_in(true)));
  RETURN_IF_ERROR(ui::write_file(
      folder.filePath("product.sim"),
      fmt::format("product.cl\nproduct\n{0} {0} 1\n16 16 1\n<size={1} fill=0.5>\n<size={1} "
                  "fill=0.25>\n<size={1} fill=0>\n<size=4> {0}\n<size=4> {0}\n",
                  side, sizeof(float) * side * side)));
  ASSIGN_OR_RETURN(
      const Finished run,
      run_to_end("oclgrind-kernel", {"--data-races", "--num-threads", "1", "product.sim"},
                 folder.path()));
  return run.seconds;
}

Result<> compare(bool with_peer) {
  const std::vector<std::pair<int, int>> setups{{side, 1}, {side, 2}, {10 * side, 1}};
  std::vector<std::map<std::string, std::vector<double>>> samples(setups.size());
  for (int round = 0; round < trace_rounds; ++round) {
    for (std::size_t i = 0; i < setups.size(); ++i) {
      ASSIGN_OR_RETURN(const Finished run, run_to_end(QCoreApplication::applicationFilePath(),
                                                      {QString::number(setups[i].first),
                                                       QString::number(setups[i].second)}));
      const Json figures = Json::parse(run.output.toStdString());
      for (const auto& item : figures.items()) samples[i][item.key()].push_back(item.value());
      samples[i]["process"].push_back(run.seconds);
    }
  }
  const auto median = [&](std::size_t setup, const char* key) {
    return timing_of(samples[setup][key]).median;
  };
  const auto row = [](const char* name, double first, double second) {
    fmt::print("| {} | {:.3g} | {:.3g} | {:.3g} |\n", name, first, second, first / second);
  };
  fmt::print("{:.3g} thread instructions\n\n| | First | Second | Ratio |\n|---|---|---|---|\n",
             median(0, "instructions"));
  row("Tracing on one core and on two, s", median(0, "trace"), median(1, "trace"));
  row("Tracing with ten times the K and with once, s", median(2, "trace"), median(0, "trace"));
  row("Peak memory of those two, MB", median(2, "megabytes"), median(0, "megabytes"));
  if (!with_peer) return {};
  ASSIGN_OR_RETURN(const double peer, oclgrind_seconds());
  row("Oclgrind and gridlens, whole process, s", peer, median(0, "process"));
  return {};
}

Result<> run_benchmark(const QStringList& arguments) {
  if (arguments.size() != 3) return compare(!arguments.contains("--alone"));
  ASSIGN_OR_RETURN(const Json figures, trace_product(arguments[1].toInt(), arguments[2].toUInt()));
  fmt::print("{}\n", json_text(figures));
  return {};
}

}  // namespace
}  // namespace gridlens

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that ends it too.
  const QCoreApplication application(argc, argv);
  const auto done = gridlens::run_benchmark(QCoreApplication::arguments());
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 1;
}
