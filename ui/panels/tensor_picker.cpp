#include <QMenu>

#include <fmt/format.h>

#include "ui/panels/panels.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

void add_buffer(Session& session, Buffer buffer) {
  Document next = session.document();
  const std::string stem = buffer.name;
  for (int n = 2; std::ranges::find(next.buffers, buffer.name, &Buffer::name) != next.buffers.end();
       ++n)
    buffer.name = stem + std::to_string(n);
  next.buffers.push_back(std::move(buffer));
  session.replace(next, "Add tensor");
  session.look([&](ViewState& view) { view.focus.buffer = next.buffers.size() - 1; });
}

}  // namespace

QWidget* make_tensor_picker(Session& session) {
  QComboBox* combo = named(make_combo(), "tensor", "The tensor whose layout is shown");
  combo->setToolTip(combo->accessibleName());
  QObject::connect(combo, &QComboBox::activated, combo, [&session](int index) {
    session.look([index](ViewState& view) { view.focus.buffer = static_cast<std::size_t>(index); });
  });

  QPushButton* more = named(make_button("±", {}), "edit-tensors", "Add or remove a tensor");
  more->setToolTip("Add or remove a tensor. A kernel fixes its own.");
  auto* menu = new QMenu(more);
  menu->addAction("Add an input", more, [&session] { add_buffer(session, {.name = "in"}); });
  menu->addAction("Add an output", more,
                  [&session] { add_buffer(session, {.name = "out", .access = "write"}); });
  menu->addAction("Add a transposed output", more, [&session] {
    add_buffer(session, {.name = "out", .extents = "..., N, M", .access = "write"});
  });
  QAction* remove = menu->addAction("Remove this tensor", more, [&session] {
    Document next = session.document();
    next.buffers.erase(next.buffers.begin() + static_cast<Count>(session.view().focus.buffer));
    session.replace(next, "Remove tensor");
  });
  more->setMenu(menu);

  on_change(session, combo, [&session, combo, more, remove] {
    const auto& buffers = session.document().buffers;
    while (combo->count() > std::ssize(buffers)) combo->removeItem(combo->count() - 1);
    while (combo->count() < std::ssize(buffers)) combo->addItem({});
    for (int i = 0; i < combo->count(); ++i) {
      if (combo->itemText(i) != qs(buffers[i].name)) combo->setItemText(i, qs(buffers[i].name));
    }
    combo->setCurrentIndex(static_cast<int>(session.view().focus.buffer));
    more->setVisible(!session.document().kernel && more->parentWidget() != nullptr);
    remove->setEnabled(session.view().focus.buffer > 0);
  });
  auto* holder = new QWidget;
  QHBoxLayout* row = make_row(holder, {}, 4);
  row->addWidget(combo, 1);
  row->addWidget(more);
  return holder;
}

}  // namespace gridlens::ui
