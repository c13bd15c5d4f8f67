#include <QTemporaryDir>

#include "core/code/languages.h"
#include "core/gpu/compiler.h"
#include "core/plan/work_sizes.h"
#include "tests/support/launches.h"
#include "tests/support/program.h"

namespace gridlens::test {
namespace {

QString code_for(const Settings& settings, std::string_view language) {
  return QString::fromStdString(must(launch_code(must(plan_with(settings)), language)));
}

const std::vector<Settings>& awkward_launches() {
  static const std::vector<Settings> launches{
      {{"shape", "0"}},
      {{"shape", "()"}},
      {{"shape", "2^40"}, {"dtype", "bf16"}},
      {{"shape", "1e7 x 40"}, {"block", "32, 8"}, {"kernel", "transpose"}, {"dtype", "half2"}},
      {{"shape", "9 x 2^33"},
       {"mapping", "row"},
       {"items", "4"},
       {"dtype", "fp8"},
       {"reverse", "1"}},
      {{"shape", "99"}, {"kernel", "saxpy"}, {"name", "x'''); oops //"}}};
  return launches;
}

}  // namespace

class CodeTest : public QObject {
  Q_OBJECT

 private slots:
  static void the_generated_cuda_compiles_under_nvrtc() {
    Compiler compiler;
    if (!compiler.toolkit({})) QSKIP("NVRTC is not installed.");
    const auto compiles = [&](const Settings& settings) {
      return message_of(compiler.compile({.path = "code.cu",
                                          .source = code_for(settings, "cuda").toStdString(),
                                          .entries = {"visit"},
                                          .capability = 90},
                                         {}));
    };
    for (const Settings& settings : awkward_launches()) QCOMPARE(compiles(settings), "no error");
    QVERIFY(check_few(
        20, [&] { RC_ASSERT(compiles(any_small_launch(true)).toStdString() == "no error"); }));
  }

  static void the_generated_python_parses() {
    if (shell("command -v python3").status != 0) QSKIP("Python is not installed.");
    const QTemporaryDir folder;
    int files = 0;
    for (const Settings& settings : awkward_launches()) {
      for (const char* language : {"numba", "cupy", "triton"})
        write(folder.filePath(QString("%1.py").arg(++files)),
              code_for(settings, language).toUtf8());
    }
    const Finished done = shell("python3 -m py_compile *.py", folder.path());
    QVERIFY2(done.status == 0, qPrintable(done.errors));
  }

  static void a_large_launch_widens_its_indices_before_it_multiplies() {
    const Settings large{{"shape", "2^40"}};
    VERIFY_CONTAINS(code_for(large, "cuda"), "const long long block_y = blockIdx.y;");
    VERIFY_CONTAINS(code_for(large, "hip"), "const dim3 grid(2147483647, 3);");
    VERIFY_CONTAINS(code_for(large, "opencl"), "const long block_x = get_group_id(0);");
    VERIFY_CONTAINS(code_for(large, "sycl"), "range({1, 3, 549755813632}, {1, 1, 256})");
    VERIFY_CONTAINS(code_for(large, "sycl"), "block_x = work.get_group(2)");
    VERIFY_CONTAINS(code_for(large, "triton"), "tl.int64");
    VERIFY_CONTAINS(code_for({{"shape", "1000"}}, "cuda"), "const int i = block_x*256 + thread_x;");
  }

  static void no_formula_starts_with_a_minus_which_python_would_round_differently() {
    VERIFY_CONTAINS(code_for({{"shape", "4, 4"}, {"strides", "-4, 1"}}, "numba"),
                    "x_at = 0 - i//4*4 + i%4");
  }

  static void retyping_a_launch_keeps_its_names() {
    Document document = edited({}, {{"shape", "1000"}, {"block", "B"}, {"grid", "ceil_div(N, B)"}});
    document.names = {{"B", "64"}};
    const Gpu gpu = must(gpu_for(document));
    for (const bool as_work_sizes : {true, false})
      document = edited(document, retyped(must(make_plan(document, gpu)), as_work_sizes));
    must(set_name(document, "B", "128"));
    QCOMPARE(must(make_plan(document, gpu)).grid.x, 8);
  }

  static void a_count_of_0_launches_nothing() {
    for (const Language& language : languages()) {
      const QString code = code_for({{"shape", "0, 3"}}, language.name);
      VERIFY_CONTAINS(code, "There are no elements");
      for (const char* launch : {"<<<", "clEnqueue", "parallel_for", "visit[", "visit(("})
        QVERIFY(!code.contains(launch));
    }
  }

  static void work_sizes_convert_both_ways_and_read_as_onednn_prints_them() {
    const Plan typed =
        must(plan_with({{"global", "onednn_verbose: gws = [640, 24, 1] lws = [16, 4, 1] done"}}));
    QCOMPARE(typed.grid.axes(), (Dim3{40, 6, 1}.axes()));
    QCOMPARE(onednn_text(work_sizes_of(typed)), "gws = [640, 24, 1] lws = [16, 4, 1]");
    const Plan as_cuda = must(plan_with(retyped(typed, false)));
    QVERIFY(as_cuda.grid == typed.grid && as_cuda.work.block == typed.work.block &&
            !as_cuda.typed_range);
    QCOMPARE(onednn_text(must(must(plan_with(retyped(as_cuda, true))).typed_range)),
             "gws = [640, 24] lws = [16, 4]");

    const Plan nil = must(plan_with({{"global", "gws = [640] lws = (nil)"}}));
    QCOMPARE(nil.work.block.x, 160);
    QCOMPARE(onednn_text(work_sizes_of(nil)), "gws = [640] lws = (nil)");
    QVERIFY(!has_error(
        must(plan_with({{"global", "20"}, {"local", "8"}, {"non-uniform", "true"}})).findings));
    for (const char* global : {"(nil)", "8, 0"})
      QCOMPARE(must(plan_with({{"global", global}})).findings.at(0).code, "empty_launch");
    VERIFY_CONTAINS(message_of(plan_with({{"global", "8, 8"}, {"local", "8"}})), "same rank");
    VERIFY_CONTAINS(message_of(plan_with({{"global", "8"}, {"local", "0"}})), "cannot hold a 0");
  }
};

ADD_SUITE(CodeTest);

}  // namespace gridlens::test

#include "code_test.moc"
