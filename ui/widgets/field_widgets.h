#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <functional>

#include "ui/session/session.h"

// Widgets bound to one field of the document. Each has the field's name as its object name.

namespace gridlens::ui {

using PlanText = std::function<std::string(const Plan&)>;

[[nodiscard]] inline PlanText fixed_text(std::string text) {
  return [text = std::move(text)](const Plan&) { return text; };
}

/// How an input reads and writes its part of a document, for the launch in focus.
struct Binding {
  std::string field;  ///< As errors name it.
  std::function<std::string(const Document&, std::size_t launch)> read;
  std::function<void(Document&, std::size_t launch, const std::string&)> write;
  std::string help;
};

/// A line edit that leaves the keys for undo and redo to the window.
[[nodiscard]] QLineEdit* make_document_edit();

/// `placeholder` gives the value that an empty field stands for.
[[nodiscard]] QLineEdit* make_field_edit(Session& session, const std::string& field,
                                         const PlanText& placeholder = {});

[[nodiscard]] QLineEdit* make_bound_edit(Session& session, const Binding& binding,
                                         const PlanText& placeholder = {});

struct Choice {
  std::string value;
  QString label;
};

/// It also shows a value that is none of the choices. The first choice stands for an empty field.
[[nodiscard]] QComboBox* make_field_choice(Session& session, const std::string& field,
                                           const std::vector<Choice>& choices);
[[nodiscard]] QComboBox* make_bound_choice(Session& session, const Binding& binding,
                                           const std::vector<Choice>& choices);

[[nodiscard]] QWidget* make_field_check(Session& session, const std::string& field,
                                        const QString& label);
[[nodiscard]] QWidget* make_bound_check(Session& session, const Binding& binding,
                                        const QString& label);

/// A combo box that takes the width it is given, and ignores the wheel so that a panel can scroll.
[[nodiscard]] QComboBox* make_combo();

/// Inputs side by side under their captions, with one line beneath for the error of any of them,
/// or else for how they were read and `note`.
[[nodiscard]] QWidget* make_field_row(Session& session,
                                      const std::vector<std::pair<QString, QWidget*>>& inputs,
                                      const PlanText& note = {});

/// Puts a button after the inputs of such a row.
void add_beside(QWidget& row, QWidget* button);

[[nodiscard]] QWidgetList inputs_for(const QWidget& panel, const QString& field);
/// Whether an input for the field is in sight anywhere in the window.
[[nodiscard]] bool shows_field(const QWidget& window, const QString& field);

/// Calls `refresh` now and after each change to the document or its plan.
void on_change(Session& session, QObject* owner, const std::function<void()>& refresh);

/// The same, and after each change of selection, zoom or view too.
void on_look(Session& session, QObject* owner, const std::function<void()>& refresh);

}  // namespace gridlens::ui
