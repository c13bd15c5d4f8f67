#include "ui/code/source_pane.h"

#include <QScopedValueRollback>

#include "ui/session/messages.h"
#include "ui/session/own_kernel.h"
#include "ui/session/stepping.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

/// The PTX may name a header by a longer path than the one that included it.
bool names_header(std::string_view path, const std::string& header) {
  return path == header || path.ends_with("/" + header);
}

int file_number(const TraceJob& job, const std::string& header) {
  if (header.empty()) return 0;
  const auto is_it = [&](const std::string& path) { return names_header(path, header); };
  return static_cast<int>(std::ranges::find_if(job.files, is_it) - job.files.begin());
}

QString gutter_caption(const Session& session, const QString& file) {
  const Tracer& tracer = session.tracer();
  const Trace* trace = tracer.trace();
  QStringList parts{file};
  if (tracer.work() == Tracer::Work::Quick) {
    parts << "tracing…";
  } else if (tracer.stale()) {
    parts << "the costs are out of date";
  } else if (trace != nullptr) {
    parts << (trace->estimated ? "estimate/ideal" : "cost/ideal");
  }
  if (session.document().kernel && !has_own_kernel(session.document()))
    parts << "edit it to make it yours";
  return parts.join("  ·  ");
}

}  // namespace

SourcePane::SourcePane(Session& session)
    : session_(session),
      editor_(named(new Editor, "source", "The kernel's source")),
      files_(named(make_combo(), "source-file", "The file shown")),
      message_(named(make_paragraph("caption"), "line-message", {})) {
  QVBoxLayout* column = make_column(this, {}, 0);
  column->addWidget(editor_, 1);
  column->addWidget(message_);
  message_->setContentsMargins(12, 5, 12, 5);
  editor_->setPlaceholderText("Paste CUDA C++ or PTX here.");
  editor_->setAccessibleDescription("Tab indents, and Escape leaves the editor.");
  files_->setParent(this);
  files_->setMaximumWidth(220);

  connect(editor_, &QPlainTextEdit::textChanged, this, &SourcePane::send_edit);
  connect(editor_, &QPlainTextEdit::cursorPositionChanged, this, &SourcePane::send_line);
  connect(files_, &QComboBox::activated, this,
          [this] { show_file(files_->currentData().toString().toStdString()); });
  connect(&session, &Session::view_changed, this, &SourcePane::follow_line);
  connect(&session, &Session::appearance_changed, this, &SourcePane::refresh);
  connect(&session, &Session::revealed, this, [this](const Finding& finding) {
    if (finding.lines.empty()) return;
    show_file(finding.file);
    const QScopedValueRollback quiet(following_, true);
    editor_->go_to(finding.lines.front());
  });
  on_change(session, this, [this] { refresh(); });
}

std::string SourcePane::shown_source(const Document& document) const {
  if (!document.kernel) return {};
  for (const auto& [name, text] : document.kernel->headers) {
    if (name == header_) return text;
  }
  return document.kernel->source;
}

void SourcePane::list_files() {
  const auto& kernel = session_.document().kernel;
  QStringList headers;
  if (kernel) {
    for (const auto& [name, text] : kernel->headers) headers << qs(name);
  }
  if (!headers.contains(qs(header_))) header_.clear();
  const QString own = kernel ? qs(kernel->path).section('/', -1) : QString();
  if (files_->property("files") != QStringList(own) + headers) {
    files_->setProperty("files", QStringList(own) + headers);
    files_->clear();
    files_->addItem(own, "");
    for (const QString& header : headers) files_->addItem(header, header);
  }
  files_->setCurrentIndex(files_->findData(qs(header_)));
  files_->setVisible(!headers.empty());
}

void SourcePane::show_file(const std::string& header) {
  if (header == header_) return;
  header_ = header;
  refresh();
}

void SourcePane::refresh() {
  const QScopedValueRollback quiet(following_, true);
  const Document& document = session_.document();
  list_files();
  if (std::string source = shown_source(document); source != source_) {
    source_ = std::move(source);
    editor_->show_text(qs(source_));
    text_ = editor_->text();
    costed_.reset();
  }
  if (editor_->isReadOnly() == header_.empty()) {
    editor_->setReadOnly(!header_.empty());
    editor_->setTextInteractionFlags(editor_->textInteractionFlags() |
                                     Qt::TextSelectableByKeyboard);
  }
  editor_->set_style(document.kernel && is_ptx(*document.kernel) ? Syntax::Ptx : Syntax::Cuda,
                     session_.theme(), session_.text_scale());
  annotate();
  follow_entry();
  follow_line();
}

/// A kernel may stand far down a long program, or in a header.
void SourcePane::follow_entry() {
  const std::string& entry = session_.plan().inputs.entry;
  const std::vector<DeclaredKernel>& kernels = session_.tracer().kernels();
  if (kernels.empty()) entry_.clear();
  const auto found = std::ranges::find(kernels, entry, &DeclaredKernel::name);
  if (found == kernels.end() || std::exchange(entry_, entry) == entry) return;
  if (editor_->hasFocus() || session_.view().event) return;
  show_file(found->file);
  editor_->scroll_to(found->line);
}

/// Notes are placed only while their line numbers are true of the text. Then they move with it.
void SourcePane::annotate() {
  const Tracer& tracer = session_.tracer();
  const auto& examination = tracer.examination();
  if (tracer.trace() == nullptr) {
    editor_->set_costs({});
    costed_.reset();
  } else if (examination != costed_ && shown_source(examination->document) == source_) {
    costed_ = examination;
    editor_->set_costs(costs_by_line(*tracer.trace(), file_number(examination->job, header_)));
  }
  if (tracer.work() != Tracer::Work::Quick) {
    Findings findings = kernel_findings(session_);
    std::erase_if(findings, [this](const Finding& each) {
      return header_.empty() ? !each.file.empty() : !names_header(each.file, header_);
    });
    editor_->set_findings(findings);
  }
  editor_->set_caption(gutter_caption(session_, files_->currentText()), tracer.stale());
}

void SourcePane::follow_line() {
  const ViewState& view = session_.view();
  const bool stepped = std::exchange(event_, view.event) != view.event;
  const bool moved = std::exchange(line_, view.line) != view.line;
  const Event* event = stepped ? current_event(view, session_.tracer().replay()) : nullptr;
  const QScopedValueRollback quiet(following_, true);
  if (event != nullptr && event->source.file > 0) {
    const std::string& path = session_.tracer().examination()->job.files.at(event->source.file);
    for (int i = 1; i < files_->count(); ++i) {
      const std::string header = files_->itemData(i).toString().toStdString();
      if (!names_header(path, header)) continue;
      show_file(header);
      editor_->go_to(event->source.line);
    }
  } else if ((moved || stepped) && view.line > 0) {
    show_file({});
    editor_->go_to(view.line);
  }
  describe_line();
}

/// In full, since the end of a long line has no room for it.
void SourcePane::describe_line() {
  const Findings findings = editor_->note_at(editor_->line()).findings;
  const bool shown = !findings.empty() && !session_.view().event;
  show_text(
      *message_,
      shown ? severity_mark(findings.front().severity) + "  " + qs(findings.front().message) : "");
  if (shown) set_tone(*message_, qs(severity_name(findings.front().severity)));
}

void SourcePane::send_edit() {
  if (following_ || editor_->text() == text_) return;
  const bool new_line = editor_->text().count('\n') != text_.count('\n');
  text_ = editor_->text();
  source_ = (source_.contains("\r\n") ? QString(text_).replace('\n', "\r\n") : text_).toStdString();
  session_.revise(with_source(session_.document(), session_.plan(), source_), "Edit the code");
  if (new_line) session_.end_gesture();
}

void SourcePane::send_line() {
  if (following_) return;
  const int line = header_.empty() ? editor_->line() : 0;
  if (line != line_) {
    // What is typed on one line is one undo step.
    if (editor_->text() == text_) session_.end_gesture();
    line_ = line;
    event_.reset();
    session_.look([line](ViewState& view) {
      view.line = line;
      view.event.reset();
    });
  }
  describe_line();
}

}  // namespace gridlens::ui
