#include <QApplication>

#include <fmt/format.h>

#include "core/plan/work_sizes.h"
#include "ui/panels/panels.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

/// Builds a column of captioned inputs.
class Form {
 public:
  Form(Session& session, QWidget* parent, QMargins margins = {})
      : session_(session), column_(make_column(parent, margins, 6)) {}

  using Input = std::pair<QString, QWidget*>;

  [[nodiscard]] Input edit(const QString& caption, const std::string& field,
                           const PlanText& placeholder = {}) const {
    return {caption, make_field_edit(session_, field, placeholder)};
  }
  [[nodiscard]] Input choice(const QString& caption, const std::string& field,
                             const std::vector<Choice>& choices) const {
    return {caption, make_field_choice(session_, field, choices)};
  }

  QWidget* add(QWidget* widget) {
    column_->addWidget(widget);
    return widget;
  }
  QWidget* row(const std::vector<Input>& inputs, const PlanText& note = {}) {
    return add(make_field_row(session_, inputs, note));
  }
  QWidget* check(const QString& label, const std::string& field) {
    return add(make_field_check(session_, field, label));
  }
  void heading(const QString& text) {
    if (column_->count() > 0) column_->addSpacing(4);
    add(make_label(text.toUpper(), "heading"));
  }

  /// Rare inputs. The fold opens by itself when one of them is at fault.
  Form fold(const QString& id, const QString& title) {
    auto* body = new QWidget;
    QPushButton* button = make_fold(title, body);
    button->setObjectName(id);
    add(button);
    add(body);
    on_change(session_, body, [&session = session_, body, button] {
      const QString field = qs(session.error().value_or(Error{}).field);
      if (!field.isEmpty() && body->findChild<QWidget*>(field) != nullptr &&
          !shows_field(*body->window(), field))
        button->setChecked(true);
    });
    return {session_, body};
  }

  void only_for(MappingKind kind, QWidget* widget) const {
    on_change(session_, widget, [&session = session_, kind, widget] {
      const QString field = qs(session.error().value_or(Error{}).field);
      widget->setVisible(session.plan().work.kind == kind ||
                         (!field.isEmpty() && widget->findChild<QWidget*>(field) != nullptr));
    });
  }

  /// Shows the widget only while the launch is given as work sizes, or only while it is not.
  void only_with_work_sizes(bool wanted, QWidget* widget) const {
    on_look(session_, widget, [&session = session_, wanted, widget] {
      const Launch& launch = session.document().launches[session.view().focus.launch];
      const bool in_use =
          given(launch.global) || given(launch.local) ||
          (session.view().words != "cuda" && !given(launch.block) && !given(launch.grid));
      widget->setVisible(in_use == wanted || widget->isAncestorOf(QApplication::focusWidget()));
    });
  }

  void finish() { column_->addStretch(); }

 private:
  Session& session_;
  QVBoxLayout* column_;
};

PlanText usage_text(Count Usage::* member) {
  return [member](const Plan& plan) { return std::to_string(plan.usage.*member); };
}

std::string shape_note(const Plan& plan) {
  if (plan.tensor() == nullptr) return "No shape: limits and occupancy only";
  return fmt::format("{} · {}", counted(plan.tensor()->elements(), "element"),
                     bytes_text(plan.buffers.front().span_bytes()));
}

std::string resource_note(const Plan& plan, const Runner& runner) {
  const bool typed = given(plan.inputs.registers) || given(plan.inputs.static_shared);
  if (runner.compiling())
    return plan.compiled ? "Compiling; these are the old figures" : "Compiling…";
  if (plan.compiled && typed) {
    return fmt::format("What if. The compiler gave {} and {}.",
                       counted(plan.compiled->registers, "register"),
                       bytes_text(plan.compiled->static_shared));
  }
  if (plan.compiled) return "From the compiler. Type to ask what if.";
  return (typed ? "As typed. " : "Assumed: type your own. ") + runner.compile_problem();
}

void add_problem(Form& form, Session& session) {
  std::vector<Choice> types;
  for (const ElementType& type : element_types())
    types.push_back({std::string(type.name), qs(type.name)});
  const PlanText strides = [&session](const Plan& plan) {
    const std::size_t buffer = session.view().focus.buffer;
    return buffer < plan.buffers.size() ? joined(plan.buffers[buffer].tensor.strides(), ", ") : "";
  };
  form.heading("Problem");
  form.row({{"Kernel", make_kernel_picker(session)}});
  form.row({form.edit("Shape", "shape", fixed_text("1080 x 1920"))}, shape_note);
  form.row(
      {form.choice("Type", "dtype", types), form.choice("Layout", "layout",
                                                        {{"", "Row-major"},
                                                         {"column-major", "Column-major"},
                                                         {"channels-last", "Channels-last"}})});
  Form more = form.fold("more-layout", "Tensors, strides and slices");
  more.row({{"Tensor", make_tensor_picker(session)},
            more.edit("Axis order", "layout", fixed_text("0, 1, …"))});
  more.row({more.edit("Strides", "strides", strides)});
  more.check("Strides are in bytes", "byte-strides");
  more.row({more.edit("Align rows to", "align", fixed_text("1")),
            more.edit("Offset", "offset", fixed_text("0"))});
  more.row({more.edit("Slice", "slice", fixed_text("as in NumPy: ::2, 10:90"))});
  more.row({more.edit("Broadcast axes", "broadcast", fixed_text("none")),
            more.edit("Reversed axes", "reverse", fixed_text("none"))});
  more.check("Condense to a packed copy", "condense");
}

void add_launch(Form& form, Session& session) {
  form.heading("Launch");

  const auto work_size = [](Dim3 NdRange::* size) {
    return [size](const Plan& plan) {
      return range_text(work_sizes_of(plan).*size, work_sizes_of(plan).rank);
    };
  };
  form.row({{"Mapping", make_mapping_picker(session)}, {"Words", make_words_picker(session)}});
  form.only_with_work_sizes(
      false,
      form.row({form.edit("Block", "block",
                          [](const Plan& plan) { return extent_text(plan.work.block, ", "); }),
                form.edit("Grid", "grid", fixed_text("auto"))}));
  form.only_with_work_sizes(
      true, form.row({form.edit("Local size", "local", work_size(&NdRange::local)),
                      form.edit("Global size", "global", work_size(&NdRange::global))},
                     [](const Plan& plan) { return onednn_text(work_sizes_of(plan)); }));
  form.add(make_block_slider(session));
  form.row({form.edit("Items per thread", "items",
                      [](const Plan& plan) { return std::to_string(plan.work.items); }),
            form.edit("Vector width", "vector", fixed_text("1"))});
  form.add(make_suggestion_box(session));
  Form more = form.fold("more-launch", "Items, tiles and spill");
  more.row(
      {more.choice("Items tuned for", "items-for",
                   {{"", "This type"}, {"4", "4 bytes"}, {"pair", "A pair"}, {"8", "8 bytes"}})});
  more.check("Blocked items, not striped", "blocked");
  more.only_for(MappingKind::Tiled,
                more.row({more.edit("Block tile", "tile", fixed_text("auto")),
                          more.edit("Thread tile", "thread-tile", fixed_text("auto"))}));
  more.only_for(MappingKind::Tiled, more.check("Prefer wide thread tiles", "wide"));
  more.only_for(MappingKind::Row,
                more.row({more.choice(
                    "A row goes to", "row-per",
                    {{"", "Whichever suits it"}, {"warp", "One warp"}, {"block", "One block"}})}));
  more.row({more.edit("Cap grid axes at", "max-grid", fixed_text("GPU's limit")),
            more.choice("Indices", "index-bits",
                        {{"", "As needed"}, {"32", "32-bit"}, {"64", "64-bit"}})});
  more.only_with_work_sizes(true, more.check("Last group may be smaller (2.0)", "non-uniform"));
  more.check("Spill with the least waste", "balanced");
}

void add_resources(Form& form, Session& session) {
  form.heading("Resources");
  form.row({form.edit("Registers", "registers", usage_text(&Usage::registers)),
            form.edit("Static shared", "static-shared", usage_text(&Usage::static_shared))},
           [&session](const Plan& plan) { return resource_note(plan, session.runner()); });
  form.row({form.edit("Dynamic shared bytes", "shared", usage_text(&Usage::dynamic_shared))});
  Form more = form.fold("more-resources", "Barriers and carve-out");
  more.row({more.edit("Barriers", "barriers", usage_text(&Usage::barriers)),
            more.edit("Carve-out %", "carveout", fixed_text("largest"))});
  more.check("Opt in to more than 48 KiB", "opt-in");
}

}  // namespace

QWidget* make_input_panel(Session& session) {
  auto* panel = new QWidget;
  Form form(session, panel, {14, 12, 14, 8});
  add_problem(form, session);
  add_launch(form, session);
  add_resources(form, session);
  form.finish();
  return panel;
}

}  // namespace gridlens::ui
