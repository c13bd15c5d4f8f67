#include "ui/window/source_file.h"

#include <QDir>

#include "ui/files/files.h"

namespace gridlens::ui {
namespace {

/// An editor may save in several steps.
constexpr int settle_ms = 80;

std::string own_path(const Document& document) {
  return document.kernel && has_own_kernel(document) ? document.kernel->path : "";
}

}  // namespace

SourceFile::SourceFile(Session& session) : session_(session) {
  settle_.setSingleShot(true);
  settle_.setInterval(settle_ms);
  const auto soon = [this] {
    if (!settle_.isActive()) settle_.start();
  };
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, soon);
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, soon);
  connect(&settle_, &QTimer::timeout, this, &SourceFile::compare);
  connect(&session, &Session::changed, this, [this] {
    if (own_path(session_.document()) != named_) attach();
  });
}

bool SourceFile::edited() const {
  const auto& kernel = session_.document().kernel;
  return !path_.isEmpty() && kernel && kernel->source != saved_;
}

Result<Kernel> SourceFile::read() const {
  const auto& kernel = session_.document().kernel;
  if (!kernel || path_.isEmpty()) return bad_input("The kernel has no file.");
  return open_kernel(path_, kernel->include_folders);
}

void SourceFile::attach() {
  named_ = own_path(session_.document());
  // Pasted code and examples have a bare name, which is no file of the working folder.
  path_ = QDir::isAbsolutePath(qs(named_)) ? qs(named_) : QString();
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.empty())
    watcher_.removePaths(old);
  const auto on_disk = read();
  if (on_disk) {
    saved_ = on_disk->source;
    watch(*on_disk);
    settle_.start();
  } else {
    path_.clear();
  }
  conflict_ = edited();
  emit changed();
}

/// A file that another is renamed over loses its watch, so folders are watched too.
void SourceFile::watch(const Kernel& kernel) {
  QStringList folders{QFileInfo(path_).path()};
  for (const std::string& folder : kernel.include_folders) folders << qs(folder);
  QStringList paths = QStringList(path_) + folders;
  for (const auto& [name, text] : kernel.headers) {
    // A header may include its own neighbours by their bare names.
    for (const QString& folder : QStringList(folders)) {
      const QFileInfo header(QDir(folder).filePath(qs(name)));
      if (!header.isFile()) continue;
      paths << header.filePath() << header.path();
      if (!folders.contains(header.path())) folders << header.path();
    }
  }
  paths.removeDuplicates();
  const QStringList watched = watcher_.files() + watcher_.directories();
  paths.removeIf(
      [&](const QString& each) { return watched.contains(each) || !QFileInfo::exists(each); });
  if (!paths.empty()) watcher_.addPaths(paths);
}

void SourceFile::compare() {
  const auto on_disk = read();
  const auto& kernel = session_.document().kernel;
  if (!on_disk || !kernel) return;
  watch(*on_disk);
  const bool changed_there = on_disk->source != saved_;
  const bool agree = on_disk->source == kernel->source;
  conflict_ = !agree && (conflict_ || (changed_there && edited()));
  adopt(*on_disk, agree || (changed_there && !conflict_));
}

void SourceFile::adopt(const Kernel& on_disk, bool source_too) {
  Document document = session_.document();
  if (!document.kernel) return;
  if (source_too) {
    document.kernel->source = saved_ = on_disk.source;
    conflict_ = false;
  }
  Definitions& headers = document.kernel->headers;
  // A header that is gone for the moment, or that only the edited source includes, stays.
  for (const auto& header : on_disk.headers) {
    const auto known = std::ranges::find(headers, header.first, &Definitions::value_type::first);
    if (known == headers.end()) {
      headers.push_back(header);
    } else {
      *known = header;
    }
  }
  session_.replace(std::move(document), "Reload");
  emit changed();
}

void SourceFile::reload() {
  if (const auto on_disk = read()) adopt(*on_disk, true);
}

void SourceFile::keep_edits() {
  if (const auto on_disk = read()) saved_ = on_disk->source;
  conflict_ = false;
  emit changed();
}

Result<> SourceFile::save(const QString& path) {
  if (path == path_) compare();
  if (path == path_ && conflict_)
    return bad_input(QFileInfo(path).fileName().toStdString() +
                     " was not saved, since it has changed on disk. Choose which version to keep.");
  Document document = session_.document();
  if (!document.kernel || !has_own_kernel(document))
    return bad_input("Only your own kernel can be saved as a source file.");
  RETURN_IF_ERROR(write_file(path, document.kernel->source));
  saved_ = document.kernel->source;
  document.kernel->path = QFileInfo(path).absoluteFilePath().toStdString();
  session_.replace(std::move(document), "Save the code as");
  settle_.start();  // It may include new headers.
  emit changed();
  return {};
}

}  // namespace gridlens::ui
