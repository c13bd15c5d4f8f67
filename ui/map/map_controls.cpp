#include "ui/map/map_controls.h"

#include <QDoubleSpinBox>
#include <QShortcut>

#include "ui/map/map_scene.h"
#include "ui/map/map_view.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

/// Grid › block › thread: each step zooms to that level of the selection.
QWidget* make_trail(Session& session, MapView& map) {
  auto* trail = new QWidget;
  trail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QHBoxLayout* row = make_row(trail, {}, 0);
  row->setSizeConstraint(QLayout::SetNoConstraint);
  QPushButton* block = make_button("›  Block", [&map] { map.show_selected_block(); }, "quiet");
  QPushButton* thread = make_button(
      "›  Thread",
      [&session, &map] {
        if (const auto slot = session.view().selection)
          map.go_to({session.plan().mapping->cell_of(*slot), slot}, 2 * reading_scale);
      },
      "quiet");
  row->addWidget(
      named(make_button("Grid", [&map] { map.fit(); }, "quiet"), "fit", "Show the whole grid"));
  row->addWidget(named(block, "show-block", "Show the selected block"));
  row->addWidget(named(thread, "show-thread", "Show the selected thread"));
  row->addStretch();
  for (QPushButton* button : trail->findChildren<QPushButton*>())
    button->setToolTip(button->accessibleName());
  on_look(session, trail, [&session, block, thread] {
    block->setVisible(session.view().selection.has_value());
    thread->setVisible(session.view().selection.has_value());
  });
  return trail;
}

QLineEdit* make_go_to(Session& session, MapView& map, QLabel* problem) {
  auto* edit = named(new QLineEdit, "go-to", "Go to an element or a thread");
  edit->setPlaceholderText("Go to…");
  edit->setToolTip(
      "An element: 994, 1485\nA thread: block 46,124 thread 13,2\nThe edge of the launch: "
      "idle\n(Ctrl+G)");
  edit->setMinimumWidth(60);
  edit->setMaximumWidth(170);
  QObject::connect(edit, &QLineEdit::returnPressed, edit, [&session, &map, edit, problem] {
    const auto target = find_target(session.plan(), edit->text().toStdString());
    show_text(*problem, target ? "" : qs(target.error().message));
    if (!target) return;
    map.go_to(*target, std::max(reading_scale, session.view().camera.scale));
    map.setFocus();
  });
  QObject::connect(edit, &QLineEdit::textEdited, problem, &QWidget::hide);
  QObject::connect(&session, &Session::changed, problem, &QWidget::hide);
  QObject::connect(new QShortcut(QKeySequence("Ctrl+G"), edit), &QShortcut::activated, edit,
                   [edit] {
                     edit->setFocus();
                     edit->selectAll();
                   });
  return edit;
}

QComboBox* make_colouring(Session& session) {
  auto* combo = named(new QComboBox, "colouring", "Colour by");
  for (const std::string& name : colouring_names())
    combo->addItem(qs("By " + (name == "pass" ? "loop pass" : name)), qs(name));
  combo->setToolTip("What the colours stand for");
  QObject::connect(combo, &QComboBox::activated, combo, [&session, combo] {
    session.look(
        [&](ViewState& view) { view.colouring = combo->currentData().toString().toStdString(); });
  });
  on_look(session, combo, [&session, combo] {
    combo->setCurrentIndex(std::max(0, combo->findData(qs(session.view().colouring))));
  });
  return combo;
}

/// The lengths of the axes that the sheets stack along. The first takes in any sheets that lie
/// past the tensor's end.
Axes outer_lengths(const Plan& plan) {
  if (!plan.mapping || plan.mapping->sheets() == 1) return {};
  Axes lengths = plan.tensor()->lengths();
  lengths.resize(std::max<std::size_t>(lengths.size(), 2) - 2);
  if (lengths.empty()) lengths = {1};
  lengths[0] = ceil_div(plan.mapping->sheets(), plan.mapping->stack().planes / lengths[0]);
  return lengths;
}

QWidget* make_slice_controls(Session& session) {
  auto* strip = new QWidget;
  strip->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QHBoxLayout* row = make_row(strip, {6, 0, 0, 0}, 6);
  row->addWidget(make_label("Slice", "caption"));
  // A double holds whole numbers exactly to 2^53, where QSpinBox stops at 2^31.
  std::vector<QDoubleSpinBox*> spins;
  for (std::size_t axis = 0; axis < max_rank - 2; ++axis) {
    auto* spin = named(new QDoubleSpinBox, QString("slice-%1").arg(axis),
                       QString("Index on axis %1").arg(axis));
    spin->setDecimals(0);
    QObject::connect(spin, &QDoubleSpinBox::valueChanged, spin, [&session, axis](double value) {
      const Axes lengths = outer_lengths(session.plan());
      Axes index = unravel(shown_plane(session.plan(), session.view()), lengths);
      index.at(axis) = static_cast<Count>(value);
      session.look([&](ViewState& view) { view.plane = ravel(index, lengths); });
    });
    row->addWidget(spins.emplace_back(spin));
  }
  row->addStretch();
  on_look(session, strip, [&session, strip, spins] {
    const Axes lengths = outer_lengths(session.plan());
    if (strip->parentWidget() != nullptr || lengths.empty()) strip->setVisible(!lengths.empty());
    const Axes index =
        lengths.empty() ? Axes{} : unravel(shown_plane(session.plan(), session.view()), lengths);
    for (std::size_t axis = 0; axis < spins.size(); ++axis) {
      spins[axis]->setVisible(axis < lengths.size());
      if (axis >= lengths.size()) continue;
      const QSignalBlocker quiet(spins[axis]);
      spins[axis]->setMaximum(real(lengths[axis] - 1));
      spins[axis]->setSuffix(qs(" of 0–" + std::to_string(lengths[axis] - 1)));
      spins[axis]->setValue(real(index[axis]));
    }
  });
  return strip;
}

}  // namespace

Page make_map_page(Session& session, const View& view) {
  auto* map = new MapView(session, view);
  auto* controls = new QWidget;
  QLabel* problem = named(make_paragraph("caption"), "go-to-note", "Why the place was not found");
  set_tone(*problem, "error");
  problem->hide();

  QPushButton* idle = named(
      make_button("Idle",
                  [&session, map] {
                    if (const auto target = find_target(session.plan(), "idle"))
                      map->go_to(*target, std::max(reading_scale / 2, session.view().camera.scale));
                  }),
      "show-idle", "Show the idle threads");
  idle->setToolTip(idle->accessibleName());
  on_change(session, idle,
            [&session, idle] { idle->setEnabled(an_idle_thread(session.plan()).has_value()); });

  QVBoxLayout* column = make_column(controls, {}, 4);
  QHBoxLayout* row = make_row(nullptr, {}, 6);
  column->addLayout(row);
  row->addWidget(make_trail(session, *map), 3);
  row->addWidget(make_colouring(session));
  row->addWidget(make_go_to(session, *map, problem), 1);
  row->addWidget(idle);
  row->addWidget(named(make_button("−", [map] { map->zoom(0.5); }), "zoom-out", "Zoom out"));
  row->addWidget(named(make_button("+", [map] { map->zoom(2); }), "zoom-in", "Zoom in"));
  column->addWidget(problem);
  column->addWidget(make_slice_controls(session));
  return {map, controls};
}

}  // namespace gridlens::ui
