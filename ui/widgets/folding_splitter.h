#pragma once

#include <QSplitter>

namespace gridlens::ui {

/// Widgets side by side with a hairline between them, or one above the other where it is narrow.
class FoldingSplitter : public QSplitter {
 public:
  explicit FoldingSplitter(std::initializer_list<QWidget*> widgets);

  /// It never folds until this is called, and a width of 0 unfolds it.
  void stack_below(int width);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  int least_width_ = 0;
};

}  // namespace gridlens::ui
