#include "tests/support/program.h"

#include <QCoreApplication>
#include <QProcess>

namespace gridlens::test {

Finished shell(const QString& line, const QString& folder) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
    environment.remove(name);
  environment.insert("PATH",
                     QCoreApplication::applicationDirPath() + ":" + environment.value("PATH"));
  QProcess process;
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(folder);
  process.start("/bin/sh", {"-c", line});
  process.waitForFinished(120'000);
  return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
          process.readAllStandardOutput(), process.readAllStandardError()};
}

}  // namespace gridlens::test
