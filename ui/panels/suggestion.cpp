#include "core/plan/suggest.h"
#include "ui/panels/panels.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {

QWidget* make_suggestion_box(Session& session) {
  auto* box = new QWidget;
  QFrame* card = make_frame("card");
  QLabel* launch = make_paragraph("strong");
  QLabel* reasons = make_paragraph("caption");
  launch->setObjectName("suggested-launch");
  reasons->setObjectName("suggested-reasons");
  const auto proposed = std::make_shared<Fix>();
  QPushButton* apply = make_button("Apply", [&session, proposed, card] {
    session.apply(*proposed);
    card->hide();
  });
  apply->setObjectName("apply-suggestion");
  QVBoxLayout* inside = make_column(card, {8, 8, 8, 8}, 4);
  inside->addWidget(launch);
  inside->addWidget(apply, 0, Qt::AlignLeft);
  inside->addWidget(reasons);

  QPushButton* ask = make_button("Suggest a launch", [=, &session] {
    const auto suggestion = suggest(session.planned_document(), session.plan());
    QStringList lines;
    for (const std::string& reason :
         suggestion ? suggestion->reasons : std::vector{suggestion.error().message})
      lines << qs(reason);
    if (suggestion) lines << "This is a model's prediction; Run measures it.";
    *proposed = suggestion ? suggestion->launch : Fix{"No suggestion"};
    launch->setText(qs(proposed->label));
    reasons->setText(lines.join('\n'));
    apply->setVisible(suggestion.has_value());
    card->show();
  });
  ask->setObjectName("suggest");
  QVBoxLayout* column = make_column(box, {}, 6);
  column->addWidget(ask);
  column->addWidget(card);
  card->hide();
  QObject::connect(&session.history(), &QUndoStack::indexChanged, card, &QWidget::hide);
  return box;
}

}  // namespace gridlens::ui
