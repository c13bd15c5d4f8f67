#include "ui/window/banners.h"

#include <QFileInfo>

#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {

QWidget* make_problem_banner(Session& session, DocumentFiles& files) {
  QFrame* banner = make_frame("banner");
  QLabel* text = named(make_paragraph(), "banner", "Problem");
  QHBoxLayout* row = make_row(banner, {16, 6, 8, 6}, 8);
  row->addWidget(text, 1);
  row->addWidget(
      named(make_button("✕", [banner] { banner->hide(); }, "quiet"), "dismiss", "Dismiss"));
  const auto about_file = std::make_shared<QString>();
  const auto refresh = [&session, banner, text, about_file] {
    const Error error = session.error().value_or(Error{});
    const QString unplaced =
        shows_field(*banner->window(), qs(error.field)) ? "" : qs(error.message);
    text->setText(about_file->isEmpty() ? unplaced : *about_file);
    banner->setVisible(!text->text().isEmpty());
  };
  const auto announce = [about_file, refresh](const QString& message) {
    *about_file = message;
    refresh();
  };
  QObject::connect(&files, &DocumentFiles::problem, banner, announce);
  QObject::connect(&session.history(), &QUndoStack::indexChanged, banner, [=] { announce({}); });
  QObject::connect(&session, &Session::changed, banner, [=] {
    if (banner->isHidden()) about_file->clear();
    refresh();
  });
  banner->hide();
  return banner;
}

QWidget* make_conflict_banner(SourceFile& source) {
  QFrame* banner = make_frame("banner");
  QLabel* text = named(make_paragraph(), "conflict", {});
  QHBoxLayout* row = make_row(banner, {16, 6, 12, 6}, 8);
  row->addWidget(text, 1);
  row->addWidget(named(make_button("Keep mine", [&source] { source.keep_edits(); }), "keep-mine",
                       "Keep the source in the window"));
  row->addWidget(named(make_button("Load the file", [&source] { source.reload(); }), "load-theirs",
                       "Load the source on disk"));
  QObject::connect(&source, &SourceFile::changed, banner, [&source, banner, text] {
    text->setText(QFileInfo(source.path()).fileName() +
                  " on disk differs from the code edited here. Loading it can be undone.");
    banner->setVisible(source.in_conflict());
  });
  banner->hide();
  return banner;
}

}  // namespace gridlens::ui
