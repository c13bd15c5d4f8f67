#include <QHeaderView>
#include <QScrollBar>
#include <QTableWidget>

#include "ui/code/step_bar.h"
#include "ui/session/stepping.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

enum LaneRow : std::uint8_t { IndexRow, ValueRow, LaneRowCount };

void show_lanes(QTableWidget& table, const Event& event, const TracedArray& array,
                const Theme& theme) {
  const Count elements = count_elements(array.lengths).value_or(0);
  for (int lane = 0; lane < warp_size; ++lane) {
    const bool active = event.access.active.test(lane);
    const Count element = active ? lane_element(event, array, lane) : 0;
    const bool outside = active && (element < 0 || element >= elements);
    QTableWidgetItem& index = *table.item(IndexRow, lane);
    QTableWidgetItem& value = *table.item(ValueRow, lane);
    index.setText(active ? QString::number(element) : "–");
    if (active && !outside && array.lengths.size() > 1)
      index.setText(qs(joined(unravel(element, array.lengths), ",")));
    value.setText(active ? qs(lane_values(event, array, lane)) : "");
    if (outside) value.setText("outside");
    for (QTableWidgetItem* item : {&index, &value})
      item->setForeground(outside ? theme.error : theme.text);
  }
  table.resizeColumnsToContents();
}

void fit_height(QTableWidget& table) {
  const int row = table.fontMetrics().height() + 4;
  table.verticalHeader()->setMinimumSectionSize(row);
  table.verticalHeader()->setDefaultSectionSize(row);
  table.horizontalHeader()->setFixedHeight(row);
  table.setFixedHeight((LaneRowCount + 1) * row + table.horizontalScrollBar()->sizeHint().height());
}

}  // namespace

QWidget* make_lane_table(Session& session, QWidget* parent) {
  auto* table = named(new QTableWidget(LaneRowCount, warp_size, parent), "lanes-table",
                      "Each lane's index and value");
  table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setSelectionBehavior(QAbstractItemView::SelectColumns);
  table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table->setTabKeyNavigation(false);
  table->setWordWrap(false);
  table->setVerticalHeaderLabels({"index", "value"});
  for (int lane = 0; lane < warp_size; ++lane) {
    table->setHorizontalHeaderItem(lane, new QTableWidgetItem(QString("lane %1").arg(lane)));
    for (int row = 0; row < LaneRowCount; ++row) {
      table->setItem(row, lane, new QTableWidgetItem);
      table->item(row, lane)->setTextAlignment(Qt::AlignCenter);
    }
  }

  const auto following = std::make_shared<bool>(false);
  QObject::connect(
      table, &QTableWidget::currentCellChanged, table, [&session, following](int, int lane) {
        const Event* event = current_event(session.view(), session.tracer().replay());
        if (*following || event == nullptr || lane < 0 || !event->access.active.test(lane)) return;
        session.step(session.view().event.value_or(0), lane);
      });
  const auto refresh = [&session, table, following] {
    const Event* event = current_event(session.view(), session.tracer().replay());
    // It stays for a barrier, so that the code above does not jump while playing.
    table->setVisible(event != nullptr);
    if (event == nullptr) return;
    fit_height(*table);
    const TracedArray none{.type = element_types().front()};
    show_lanes(*table, event->barrier ? Event{} : *event,
               event->barrier ? none : session.tracer().trace()->arrays.at(event->array),
               session.theme());
    *following = true;
    table->setCurrentCell(IndexRow,
                          static_cast<int>(session.view().selection.value_or(Slot{}).lane()));
    *following = false;
  };
  on_look(session, table, refresh);
  QObject::connect(&session, &Session::appearance_changed, table, refresh);
  return table;
}

}  // namespace gridlens::ui
