#include "ui/widgets/folding_splitter.h"

namespace gridlens::ui {

FoldingSplitter::FoldingSplitter(std::initializer_list<QWidget*> widgets) {
  setHandleWidth(1);
  setChildrenCollapsible(false);
  for (QWidget* each : widgets) addWidget(each);
}

void FoldingSplitter::stack_below(int width) {
  least_width_ = width;
  const Qt::Orientation wanted = this->width() < width ? Qt::Vertical : Qt::Horizontal;
  if (wanted == orientation()) return;
  setOrientation(wanted);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setSizes({5600, 4400});
}

void FoldingSplitter::resizeEvent(QResizeEvent* event) {
  stack_below(least_width_);
  QSplitter::resizeEvent(event);
}

}  // namespace gridlens::ui
