#include "ui/window/code_dialog.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

#include "core/code/languages.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {

QDialog* make_code_dialog(Session& session, QWidget* parent) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Copy as code");
  dialog->resize(QSize(800, 560) * session.text_scale());
  auto* language = named(new QComboBox, "language", "Language");
  for (const Language& each : languages()) language->addItem(qs(each.label), qs(each.name));
  language->setCurrentIndex(std::max(0, language->findData(qs(session.view().words))));
  auto* code = named(new QPlainTextEdit, "code", "The code");
  code->setReadOnly(true);
  code->setLineWrapMode(QPlainTextEdit::NoWrap);
  code->setTabChangesFocus(true);
  QLabel* warning = make_paragraph("caption");
  set_tone(*warning, "error");
  QPushButton* copy = make_button(
      "Copy",
      [dialog, code] {
        QGuiApplication::clipboard()->setText(code->toPlainText());
        dialog->close();
      },
      "primary");
  copy->setObjectName("copy");

  QVBoxLayout* column = make_column(dialog, {14, 12, 14, 14}, 10);
  QHBoxLayout* row = make_row(nullptr, {}, 12);
  column->addLayout(row);
  column->addWidget(code, 1);
  row->addWidget(language);
  row->addWidget(warning, 1);
  row->addWidget(copy);

  const auto refresh = [&session, language, code, warning, copy] {
    const Plan& plan = session.plan();
    const auto text = launch_code(plan, language->currentData().toString().toStdString());
    code->setPlainText(qs(text.value_or("")));
    copy->setEnabled(text.has_value());
    warning->setText(
        has_error(plan.findings)
            ? qs("This launch has an error: " + lowered(plan.findings.front().title) + ".")
            : "");
    if (!text) warning->setText(qs(text.error().message));
  };
  QObject::connect(language, &QComboBox::currentIndexChanged, dialog, refresh);
  on_change(session, dialog, refresh);
  return dialog;
}

}  // namespace gridlens::ui
