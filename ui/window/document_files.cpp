#include "ui/window/document_files.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

#include "ui/files/files.h"

namespace gridlens::ui {
namespace {

constexpr int recent_file_count = 8;
constexpr const char* document_filter = "gridlens documents (*.gridlens)";

}  // namespace

QStringList DocumentFiles::recent() { return QSettings().value("recent").toStringList(); }

void DocumentFiles::remember(const QString& path) {
  path_ = QFileInfo(path).absoluteFilePath();
  QStringList paths = recent();
  paths.removeAll(path_);
  paths.prepend(path_);
  QSettings().setValue("recent", paths.mid(0, recent_file_count));
  emit path_changed();
  emit problem({});
}

void DocumentFiles::open(QString path) {
  if (path.isEmpty())
    path = QFileDialog::getOpenFileName(&window_, "Open", QFileInfo(path_).path(),
                                        QString(document_filter) + ";;All files (*)");
  if (path.isEmpty()) return;
  auto file = open_document(path);
  // The user may save over this very file when asked, so it is read again after that.
  if (file && !session_.history().isClean()) {
    if (!may_discard()) return;
    file = open_document(path);
  }
  if (!file) {
    emit problem(qs(file.error().message));
    return;
  }
  session_.load(*std::move(file));
  remember(path);
}

bool DocumentFiles::write(const QString& path) {
  if (const auto written = write_file(path, to_text(session_.file())); !written) {
    emit problem(qs(written.error().message));
    return false;
  }
  session_.history().setClean();
  remember(path);
  return true;
}

bool DocumentFiles::save() { return path_.isEmpty() ? save_as() : write(path_); }

bool DocumentFiles::save_as() {
  const QString path = ask_where_to_save(
      "Save", path_.isEmpty() ? "launch" : QFileInfo(path_).completeBaseName(), {document_filter});
  return !path.isEmpty() && write(path);
}

QString DocumentFiles::ask_where_to_save(const QString& title, const QString& name,
                                         const QStringList& filters) {
  QFileDialog dialog(&window_, title, QFileInfo(path_).path());
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto use_suffix = [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  connect(&dialog, &QFileDialog::filterSelected, this, use_suffix);
  use_suffix(filters.first());
  dialog.selectFile(name);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

bool DocumentFiles::may_discard() {
  if (session_.history().isClean()) return true;
  const auto answer = QMessageBox::question(
      &window_, "gridlens", "Save the changes to this launch?",
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

}  // namespace gridlens::ui
