#pragma once

#include <QComboBox>
#include <QLabel>

#include "ui/code/editor.h"
#include "ui/session/session.h"

namespace gridlens::ui {

/// Binds an editor to the kernel's source: edits go to the document, the cursor's line is the
/// selected one, and the trace annotates the lines. It shows a header, for reading, when the
/// selection leads into one.
class SourcePane : public QWidget {
 public:
  explicit SourcePane(Session& session);

  /// Chooses among the kernel's files.
  [[nodiscard]] QWidget* file_picker() const { return files_; }

 private:
  void refresh();
  void follow_entry();
  void follow_line();
  void show_file(const std::string& header);
  void list_files();
  void annotate();
  void describe_line();
  void send_edit();
  void send_line();
  [[nodiscard]] std::string shown_source(const Document& document) const;

  Session& session_;
  Editor* editor_;
  QComboBox* files_;
  QLabel* message_;
  std::string header_;  ///< Empty for the kernel's own file.
  std::string source_;  ///< As the document last had it.
  QString text_;        ///< The same, as the editor holds it.
  std::string entry_;   ///< The last that was scrolled to.
  bool following_ = false;
  std::shared_ptr<const Examination> costed_;
  std::optional<Count> event_;
  int line_ = 0;
};

/// The compiler's PTX, linked by line to the selection.
[[nodiscard]] QWidget* make_ptx_pane(Session& session);

}  // namespace gridlens::ui
