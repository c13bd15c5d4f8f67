#pragma once

#include <QFrame>
#include <QStackedLayout>
#include <map>

#include "ui/views/scene_view.h"

namespace gridlens::ui {

/// Shows whichever view one member of the view state names, under the tabs of its section.
class ViewPane : public QFrame {
 public:
  ViewPane(Session& session, std::string ViewState::* shown);

  [[nodiscard]] SceneView& current() const { return *current_; }

 private:
  void refresh();
  [[nodiscard]] QWidget* make_tabs(const View& view);

  Session& session_;
  std::string ViewState::* shown_;
  QStackedLayout* stack_;
  std::map<const View*, SceneView*> made_;  ///< A view is made when first shown.
  SceneView* current_ = nullptr;
};

/// A labelled button for each section, and one that opens a second pane.
[[nodiscard]] QWidget* make_rail(Session& session);

}  // namespace gridlens::ui
