#include <QSlider>
#include <QTimer>

#include "ui/tiles/tile_scenes.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

constexpr int most_slider_steps = 1000;
constexpr int play_interval_ms = 120;

using Input = std::pair<QString, QWidget*>;

Input tile_input(Session& session) {
  return {"Block tile", make_field_edit(session, "tile", [](const Plan& plan) {
            return plan.work.tiling ? tile_text(plan.work.tiling->block) : "";
          })};
}

Input thread_tile_input(Session& session) {
  return {"Thread tile", make_field_edit(session, "thread-tile", [](const Plan& plan) {
            return tile_text(plan.work.thread_tile());
          })};
}

Page page_of(Session& session, const View& view, QWidget* controls,
             const std::vector<Input>& inputs, bool (*applies)(const Plan&)) {
  return page_for(session, view, controls, make_field_row(session, inputs), applies);
}

QWidget* make_step_controls(Session& session) {
  auto* controls = new QWidget;
  auto* slider = named(new QSlider(Qt::Horizontal), "k-step", "Step along K");
  const auto last_step = [&session] {
    return session.plan().product ? session.plan().product->steps() - 1 : 0;
  };
  QObject::connect(
      slider, &QSlider::valueChanged, slider, [&session, slider, last_step](int value) {
        session.look([&](ViewState& view) {
          view.step =
              static_cast<Count>(Wide{last_step()} * value / std::max(slider->maximum(), 1));
        });
      });
  on_look(session, slider, [&session, slider, last_step] {
    const QSignalBlocker quiet(slider);
    slider->setMaximum(static_cast<int>(std::min<Count>(last_step(), most_slider_steps)));
    slider->setValue(
        qRound(slider->maximum() * std::clamp(ratio(session.view().step, last_step()), 0.0, 1.0)));
  });
  auto* timer = new QTimer(controls);
  timer->setInterval(play_interval_ms);
  QPushButton* play = named(make_button("Play", {}), "play", "Play the steps along K");
  play->setCheckable(true);
  QObject::connect(play, &QPushButton::toggled, timer,
                   [timer](bool on) { on ? timer->start() : timer->stop(); });
  QObject::connect(timer, &QTimer::timeout, slider, [slider, play] {
    slider->setValue((slider->value() + 1) % (slider->maximum() + 1));
    if (!slider->isVisible()) play->setChecked(false);
  });
  QHBoxLayout* row = make_row(controls, {12, 0, 0, 0}, 8);
  row->addWidget(slider, 1);
  row->addWidget(play);
  return controls;
}

}  // namespace

Page make_tiles_page(Session& session, const View& view) {
  auto* controls = new QWidget;
  make_row(controls, {0, 5, 0, 0}, 0)
      ->addWidget(make_field_check(session, "blocked", "Contiguous, not interleaved"), 0,
                  Qt::AlignRight);
  const Input items{"Items per thread", make_field_edit(session, "items", [](const Plan& plan) {
                      return std::to_string(plan.work.items);
                    })};
  return page_of(session, view, controls, {tile_input(session), items, thread_tile_input(session)},
                 [](const Plan& plan) { return plan.work.tiling.has_value(); });
}

Page make_product_page(Session& session, const View& view) {
  return page_of(session, view, make_step_controls(session),
                 {{"K", make_field_edit(session, "matmul")},
                  {"K per step", make_field_edit(session, "k-tile", fixed_text("8"))},
                  {"Stages", make_field_edit(session, "stages", fixed_text("1"))},
                  tile_input(session),
                  thread_tile_input(session)},
                 [](const Plan& plan) { return !plan.has_kernel && plan.work.tiling; });
}

Page make_stencil_page(Session& session, const View& view) {
  return page_of(
      session, view, nullptr,
      {{"Halo: radius, or rows, columns", make_field_edit(session, "halo")}, tile_input(session)},
      [](const Plan& plan) { return !plan.has_kernel; });
}

}  // namespace gridlens::ui
