#include <QProgressBar>

#include <fmt/format.h>

#include "ui/panels/panels.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

struct RunWords {
  std::string status;
  std::string detail;
  const char* tone = "";
  std::optional<Measurement> timed;
};

RunWords words_for(const Measurement& measurement, const Document& document,
                   const std::string& caveat) {
  const std::string label = document.kernel.value_or(Kernel{}).label;
  const std::string where = (given(label) ? label : document.launches.front().entry) + " on " +
                            replaced(measurement.device, "NVIDIA ", "") + caveat;
  if (measurement.verified == false)
    return {"✕  Wrong result", measurement.mismatch + "\n" + where, "error"};
  return {measurement.verified ? "✓  Verified" : "Not checked", where,
          measurement.verified && caveat.empty() ? "good" : "", measurement};
}

RunWords words_for(const RunOutcome& outcome, bool stale) {
  const Findings findings = outcome.findings();
  const bool faulted = outcome.failure || has_error(outcome.traced);
  if (outcome.measurement && (!faulted || outcome.measurement->verified == false)) {
    RunWords words = words_for(*outcome.measurement, outcome.document,
                               stale ? ". The inputs have changed since." : "");
    if (outcome.on_cpu) words.detail += "\n" + outcome.note;
    return words;
  }
  if (outcome.on_cpu && faulted)
    return {"✕  The kernel faulted", findings.front().title + ".\n" + outcome.note, "error"};
  return {faulted ? "✕  The kernel faulted" : "✕  Not launched",
          findings.empty() ? "" : findings.front().message, "error"};
}

RunWords run_words(Session& session) {
  const Runner& runner = session.runner();
  if (runner.running()) return {runner.phase() + "…"};
  if (const auto& outcome = runner.outcome()) {
    if (*outcome) return words_for(**outcome, runner.run_for() != session.document());
    const bool stopped = outcome->error().kind == Error::Kind::Stopped;
    return stopped ? RunWords{"Stopped"}
                   : RunWords{"✕  Could not run", outcome->error().message, "error"};
  }
  if (const auto& runs = session.file().runs; !runs.empty())
    return words_for(runs.back().measurement, runs.back().document, ". Saved with the document.");
  if (const auto& search = runner.search(); search && !*search)
    return {"No GPU here", has_own_kernel(session.document()) ? "Run uses the CPU, with no timing."
                                                              : search->error().message};
  return {"Not run yet", "Run checks the result and times it."};
}

}  // namespace

QWidget* make_run_panel(Session& session) {
  QFrame* panel = make_frame("footer");
  QVBoxLayout* column = make_column(panel, {14, 10, 14, 10}, 3);
  QLabel* status = make_label({}, "strong");
  QLabel* time = make_label({}, "strong");
  QLabel* speed = make_paragraph();
  QLabel* detail = make_paragraph("caption");
  auto* bar = named(new QProgressBar, "run-bar", "Share of peak bandwidth");
  bar->setTextVisible(false);
  status->setObjectName("run-status");
  time->setObjectName("run-time");
  speed->setObjectName("run-speed");
  detail->setObjectName("run-detail");
  column->addWidget(make_label("LAST RUN", "heading"));
  QHBoxLayout* row = make_row(nullptr, {}, 6);
  column->addLayout(row);
  row->addWidget(status, 1);
  row->addWidget(time);
  for (QWidget* widget : std::initializer_list<QWidget*>{speed, bar, detail})
    column->addWidget(widget);

  const auto refresh = [=, &session] {
    const RunWords words = run_words(session);
    const Measurement measurement = words.timed.value_or(Measurement{});
    const auto& timing = measurement.time;
    status->setText(qs(words.status));
    set_tone(*status, words.tone);
    show_text(*time, timing ? qs(duration_text(timing->median)) : "");
    show_text(*speed, timing ? qs(throughput_text(measurement)) : "");
    show_text(*detail, qs(timing ? fmt::format("The median with a cold L2; {}.\n{}",
                                               timing_text(*timing), words.detail)
                                 : words.detail));
    speed->setToolTip(
        timing
            ? qs(fmt::format("{} bytes / {}; the peak is {} GB/s", grouped(measurement.bytes_moved),
                             duration_text(timing->median), rounded(measurement.peak_gb_s)))
            : "");
    bar->setVisible(session.runner().running() || timing);
    bar->setMaximum(timing ? 100 : 0);
    bar->setValue(static_cast<int>(std::clamp(measurement.share_of_peak() * 100, 0.0, 100.0)));
  };
  QObject::connect(&session.runner(), &Runner::run_changed, panel, refresh);
  on_change(session, panel, refresh);
  return panel;
}

}  // namespace gridlens::ui
