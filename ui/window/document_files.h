#pragma once

#include <QObject>
#include <QStringList>

#include "ui/session/session.h"

namespace gridlens::ui {

/// Opening and saving a session's document, with the dialogs and the list of recent files.
class DocumentFiles : public QObject {
  Q_OBJECT

 public:
  DocumentFiles(Session& session, QWidget& window) : session_(session), window_(window) {}

  [[nodiscard]] const QString& path() const { return path_; }
  [[nodiscard]] static QStringList recent();

  /// Asks first if there are unsaved changes. With no path it asks for one.
  void open(QString path = {});
  /// The next save asks for a name.
  void forget_path() {
    path_.clear();
    emit path_changed();
  }
  bool save();
  bool save_as();
  /// Asks whether to save unsaved changes. False if the user would rather go on with them.
  [[nodiscard]] bool may_discard();
  /// Empty if the user cancels.
  [[nodiscard]] QString ask_where_to_save(const QString& title, const QString& name,
                                          const QStringList& filters);

 signals:
  void path_changed();
  /// An empty message withdraws the last one.
  void problem(const QString& message);

 private:
  bool write(const QString& path);
  void remember(const QString& path);

  Session& session_;
  QWidget& window_;
  QString path_;
};

}  // namespace gridlens::ui
