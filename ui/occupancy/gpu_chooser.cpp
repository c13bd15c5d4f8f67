#include "ui/occupancy/gpu_chooser.h"

#include <QMenu>

#include "core/hardware/catalogue.h"
#include "ui/views/scene_view.h"
#include "ui/widgets/basics.h"

namespace gridlens::ui {

Page make_gpus_page(Session& session, const View& view) {
  QPushButton* button =
      named(make_button("Choose GPUs…", {}), "choose-gpus", "Choose the GPUs to compare");
  auto* menu = new QMenu(button);
  std::map<std::string, QMenu*> families;
  for (const Architecture& architecture : known_architectures()) {
    for (const Gpu& gpu : known_gpus()) {
      if (gpu.architecture != architecture) continue;
      QMenu*& family = families[architecture.name];
      if (family == nullptr) family = menu->addMenu(qs(architecture.name));
      QAction* action = family->addAction(qs(display_name(gpu)), button, [&session, &gpu](bool on) {
        session.look([&](ViewState& state) {
          std::erase(state.compared_gpus, gpu.alias);
          if (on) state.compared_gpus.push_back(gpu.alias);
        });
      });
      action->setObjectName(qs(gpu.alias));
      action->setCheckable(true);
      QObject::connect(family, &QMenu::aboutToShow, action, [&session, &gpu, action] {
        action->setChecked(std::ranges::count(session.view().compared_gpus, gpu.alias) > 0);
      });
    }
  }
  button->setMenu(menu);
  auto* controls = new QWidget;
  make_row(controls, {}, 0)->addWidget(button, 0, Qt::AlignRight);
  return {new SceneView(session, view), controls};
}

}  // namespace gridlens::ui
