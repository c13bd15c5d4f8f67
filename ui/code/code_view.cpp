#include "ui/code/code_view.h"

#include "ui/code/source_pane.h"
#include "ui/code/step_bar.h"
#include "ui/views/scene_view.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"
#include "ui/widgets/folding_splitter.h"

namespace gridlens::ui {
namespace {

constexpr int width_for_two_listings = 900;

QPushButton* make_toggle(const QString& id, const QString& label, const QString& spoken,
                         const QString& keys) {
  QPushButton* button = named(make_button(label, {}), id, spoken);
  button->setCheckable(true);
  give_keys(*button, keys);
  return button;
}

/// What the kernel prints. It opens by itself when the kernel first has something to say.
QWidget* make_output(Session& session, QPushButton* toggle) {
  auto* output = named(new QPlainTextEdit, "output", "What the kernel printed");
  output->setReadOnly(true);
  output->setProperty("role", "output");
  output->setTabChangesFocus(true);
  output->hide();
  QObject::connect(toggle, &QPushButton::toggled, output, &QWidget::setVisible);
  on_change(session, output, [&session, output, toggle, shown = std::string()]() mutable {
    const Trace* trace = session.tracer().trace();
    const std::string_view printed = trace != nullptr ? trace->printed : std::string_view();
    toggle->setVisible(!printed.empty());
    output->setFixedHeight(qRound(84 * session.text_scale()));
    if (printed == shown) return;
    if (printed.empty() || shown.empty()) toggle->setChecked(!printed.empty());
    shown = printed;
    output->setPlainText(qs(printed));
  });
  return output;
}

}  // namespace

Page make_code_page(Session& session, const View& view) {
  auto* source = new SourcePane(session);
  QWidget* ptx = make_ptx_pane(session);
  auto* listings = new FoldingSplitter({source, ptx});
  listings->stack_below(width_for_two_listings);

  auto* controls = new QWidget;
  QPushButton* show_output =
      make_toggle("show-output", "Output", "Show what the kernel prints", "F4");
  QPushButton* show_ptx = make_toggle("show-ptx", "PTX", "Show the PTX", "F3");
  QHBoxLayout* row = make_row(controls, {}, 6);
  row->addWidget(make_step_bar(session), 3);
  row->addWidget(source->file_picker(), 1);
  row->addWidget(show_output);
  row->addWidget(show_ptx);
  QObject::connect(show_ptx, &QPushButton::clicked, show_ptx, [&session](bool on) {
    session.look([on](ViewState& state) { state.show_ptx = on; });
  });
  on_look(session, controls, [&session, show_ptx, ptx] {
    const auto& kernel = session.document().kernel;
    const bool compiled = kernel && !is_ptx(*kernel);

    show_ptx->setEnabled(compiled);
    show_ptx->setChecked(compiled && session.view().show_ptx);
    ptx->setVisible(show_ptx->isChecked());
  });

  auto* body = new QWidget;
  QVBoxLayout* column = make_column(body, {}, 0);
  column->addWidget(listings, 1);
  column->addWidget(make_output(session, show_output));
  column->addWidget(make_step_details(session, body));
  return {.picture = new SceneView(session, view), .controls = controls, .body = body};
}

}  // namespace gridlens::ui
