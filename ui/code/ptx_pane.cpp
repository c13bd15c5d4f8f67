#include <QScopedValueRollback>

#include "ui/code/source_pane.h"
#include "ui/session/stepping.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

class PtxPane : public Editor {
 public:
  explicit PtxPane(Session& session) : session_(session) {
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &PtxPane::send_line);
    connect(&session, &Session::appearance_changed, this, &PtxPane::refresh);
    on_look(session, this, [this] { refresh(); });
  }

 protected:
  void showEvent(QShowEvent* event) override {
    Editor::showEvent(event);
    refresh();
  }

 private:
  void refresh() {
    if (!isVisible()) return;
    const QScopedValueRollback quiet(following_, true);
    const Tracer& tracer = session_.tracer();
    set_style(Syntax::Ptx, session_.theme(), session_.text_scale());
    set_caption(tracer.stale() ? "PTX, out of date" : "PTX", tracer.stale());
    if (tracer.examination() != shown_) {
      shown_ = tracer.examination();
      show_text(shown_ ? qs(shown_->binary->ptx) : "");
      sources_ =
          tracer.trace() != nullptr ? source_lines(shown_->job) : std::map<int, SourceLine>();
    }
    const SourceLine selected{0, session_.view().line};
    std::vector<int> lines;
    for (const auto& [number, source] : sources_) {
      if (source == selected && selected.line > 0) lines.push_back(number);
    }
    if (const Event* event = current_event(session_.view(), tracer.replay())) {
      go_to(event->ptx_line);
    } else if (!lines.empty() && !std::ranges::binary_search(lines, line())) {
      if (!hasFocus()) go_to(lines.front());
    } else if (line() == 1 && !sources_.empty() && !hasFocus()) {
      go_to(sources_.begin()->first);
    }
    mark(std::move(lines));
  }

  void send_line() {
    if (following_) return;
    const auto found = sources_.find(line());
    session_.look([&](ViewState& view) {
      if (found != sources_.end() && found->second.file == 0) view.line = found->second.line;
      view.event.reset();
    });
  }

  Session& session_;
  std::shared_ptr<const Examination> shown_;
  std::map<int, SourceLine> sources_;
  bool following_ = false;
};

}  // namespace

QWidget* make_ptx_pane(Session& session) { return named(new PtxPane(session), "ptx", "The PTX"); }

}  // namespace gridlens::ui
