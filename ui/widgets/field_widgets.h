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

/// `placeholder` gives the value that an empty field stands for.
[[nodiscard]] QLineEdit* make_field_edit(Session& session, const std::string& field,
                                         const PlanText& placeholder = {});

struct Choice {
  std::string value;
  QString label;
};

/// It also shows a value that is none of the choices. The first choice stands for an empty field.
[[nodiscard]] QComboBox* make_field_choice(Session& session, const std::string& field,
                                           const std::vector<Choice>& choices);

[[nodiscard]] QWidget* make_field_check(Session& session, const std::string& field,
                                        const QString& label);

/// A combo box that takes the width it is given, and ignores the wheel so that a panel can scroll.
[[nodiscard]] QComboBox* make_combo();

/// Inputs side by side under their captions, with one line beneath for the error of any of them,
/// or else for how they were read and `note`.
[[nodiscard]] QWidget* make_field_row(Session& session,
                                      const std::vector<std::pair<QString, QWidget*>>& inputs,
                                      const PlanText& note = {});

/// Whether an input for the field is in sight anywhere in the window.
[[nodiscard]] bool shows_field(const QWidget& window, const QString& field);

/// Calls `refresh` now and after each change to the document or its plan.
void on_change(Session& session, QObject* owner, const std::function<void()>& refresh);

/// The same, and after each change of selection, zoom or view too.
void on_look(Session& session, QObject* owner, const std::function<void()>& refresh);

}  // namespace gridlens::ui
