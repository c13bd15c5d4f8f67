#include "ui/widgets/field_widgets.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QKeyEvent>

#include "ui/widgets/basics.h"

namespace gridlens::ui {
namespace {

/// Undo is the document's, so this leaves those keys to the window.
class FieldEdit : public QLineEdit {
 protected:
  bool event(QEvent* event) override {
    const auto* key =
        event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key != nullptr && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)))
      return false;
    return QLineEdit::event(event);
  }
};

class SteadyCombo : public QComboBox {
 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QString current_text(const Session& session, const std::string& field) {
  return qs(field_text(session.document(), field, session.view().focus));
}

void identify(QWidget& widget, const std::string& field) {
  widget.setObjectName(qs(field));
  widget.setToolTip(qs(field_help(field)));
}

}  // namespace

bool shows_field(const QWidget& window, const QString& field) {
  return !field.isEmpty() &&
         std::ranges::any_of(window.findChildren<QWidget*>(field),
                             [&](const QWidget* input) { return input->isVisibleTo(&window); });
}

void on_change(Session& session, QObject* owner, const std::function<void()>& refresh) {
  const auto shared = std::make_shared<std::function<void()>>(refresh);  // It may keep state.
  QObject::connect(&session, &Session::changed, owner, [shared] { (*shared)(); });
  (*shared)();
}

void on_look(Session& session, QObject* owner, const std::function<void()>& refresh) {
  QObject::connect(&session, &Session::view_changed, owner, refresh);
  on_change(session, owner, refresh);
}

QLineEdit* make_field_edit(Session& session, const std::string& field,
                           const PlanText& placeholder) {
  auto* edit = new FieldEdit;
  identify(*edit, field);
  edit->setMinimumWidth(30);
  QObject::connect(edit, &QLineEdit::textEdited, edit, [&session, field](const QString& text) {
    session.edit({{field, text.toStdString()}}, qs("Edit " + field));
  });
  QObject::connect(edit, &QLineEdit::editingFinished, edit, [&session] { session.end_gesture(); });
  on_change(session, edit, [&session, edit, field, placeholder] {
    if (const QString text = current_text(session, field); text != edit->text())
      edit->setText(text);
    if (placeholder) edit->setPlaceholderText(qs(placeholder(session.plan())));
  });
  return edit;
}

QComboBox* make_combo() {
  auto* combo = new SteadyCombo;
  combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  combo->setMinimumContentsLength(1);
  combo->setMaxVisibleItems(24);
  combo->setFocusPolicy(Qt::StrongFocus);
  return combo;
}

QComboBox* make_field_choice(Session& session, const std::string& field,
                             const std::vector<Choice>& choices) {
  QComboBox* combo = make_combo();
  identify(*combo, field);
  for (const Choice& choice : choices) combo->addItem(choice.label, qs(choice.value));
  QObject::connect(combo, &QComboBox::activated, combo, [&session, combo, field] {
    session.apply({"Choose " + field,
                   {{field, combo->currentData().toString().toStdString()}},
                   session.view().focus.buffer});
  });
  on_change(session, combo, [&session, combo, field, known = combo->count()] {
    const QString text = current_text(session, field);
    if (combo->count() > known && combo->itemData(known) != text) combo->removeItem(known);
    if (!text.isEmpty() && combo->findData(text) < 0) combo->addItem(text, text);
    combo->setCurrentIndex(std::max(combo->findData(text), 0));
  });
  return combo;
}

QWidget* make_field_check(Session& session, const std::string& field, const QString& label) {
  auto* check = new QCheckBox(label);
  identify(*check, field);
  QObject::connect(check, &QCheckBox::clicked, check, [&session, field, label](bool on) {
    session.apply({label.toStdString(), {{field, flag_text(on)}}, session.view().focus.buffer});
  });
  on_change(session, check, [&session, check, field] {
    check->setChecked(!current_text(session, field).isEmpty());
  });
  return check;
}

QWidget* make_field_row(Session& session, const std::vector<std::pair<QString, QWidget*>>& inputs,
                        const PlanText& note) {
  auto* row = new QWidget;
  auto* grid = new QGridLayout(row);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setHorizontalSpacing(8);
  grid->setVerticalSpacing(2);
  int column = 0;
  for (const auto& [caption, input] : inputs) {
    QLabel* label = make_label(caption, "caption");
    label->setBuddy(input);
    label->setMinimumWidth(1);
    input->setAccessibleName(caption);
    grid->addWidget(label, 0, column);
    grid->addWidget(input, 1, column);
    grid->setColumnStretch(column++, 1);
  }
  QLabel* beneath = make_paragraph("caption");
  beneath->setObjectName(inputs.front().second->objectName() + "-note");
  grid->addWidget(beneath, 2, 0, 1, column);

  on_change(session, row, [&session, inputs, note, beneath] {
    const Error error = session.error().value_or(Error{});
    QStringList lines{note ? qs(note(session.plan())) : QString()};
    bool blamed = false;
    for (const auto& [caption, input] : inputs) {
      const std::string field = input->objectName().toStdString();
      blamed = blamed || error.field == field;
      set_tone(*input, error.field == field ? "error" : "");
      for (const Reading& reading : session.plan().readings) {
        if (reading.field == field) lines << qs(reading.text);
      }
    }
    lines.removeAll(QString());
    set_tone(*beneath, blamed ? "error" : "");
    show_text(*beneath, blamed ? qs(error.message) : lines.join('\n'));
  });
  return row;
}

}  // namespace gridlens::ui
