#include "tests/support/kernel_driver.h"

#include <QAction>

namespace gridlens::test {

void KernelDriver::open_source(const QString& name, const QByteArray& text) {
  write(path(name), text);
  window.open(path(name));
  settle();
}

void KernelDriver::open_launch(const std::string& text, const Launch& launch) {
  const SavedFile file{
      {.launches = {launch}, .kernel = Kernel{.path = "kernel.cu", .source = text}},
      {.view = "code", .second_view = "map"}};
  open_source("launch.gridlens", QByteArray::fromStdString(to_text(file)));
}

void KernelDriver::open_example(const QString& title) {
  for (QAction* action : window.findChildren<QAction*>()) {
    if (!action->text().startsWith(title)) continue;
    action->trigger();
    settle();
    return;
  }
  throw std::runtime_error("no example is called " + title.toStdString());
}

void KernelDriver::settle() {
  const auto settled = [this] {
    const bool replayed = tracer().replay() != nullptr || !tracer().replay_problem().empty();
    return tracer().work() == ui::Tracer::Work::None && (replayed || tracer().trace() == nullptr);
  };
  if (!QTest::qWaitFor(settled, 200'000)) throw std::runtime_error("the trace did not end");
}

void KernelDriver::go_to_line(int line) {
  editor().setFocus();
  press("Ctrl+Home");
  for (int i = 1; i < line; ++i) press("Down");
}

ui::Editor& KernelDriver::editor(const QString& name) {
  return dynamic_cast<ui::Editor&>(find<QPlainTextEdit>(name));
}

}  // namespace gridlens::test
