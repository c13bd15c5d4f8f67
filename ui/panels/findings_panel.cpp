#include "core/findings/rules.h"
#include "ui/panels/panels.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

/// Cards are reused, since making widgets while the block is dragged would cost frames.
class FindingCard : public QFrame {
 public:
  explicit FindingCard(Session& session) {
    setProperty("role", "card");
    QVBoxLayout* column = make_column(this, {10, 8, 8, 8}, 4);
    column->addWidget(title_);
    column->addWidget(message_);
    for (std::size_t i = 0; i < most_fixes; ++i) {
      buttons_.push_back(
          make_button({}, [this, &session, i] { session.apply(Fix(finding_.fixes.at(i))); }));
      buttons_.back()->setObjectName(QString("fix-%1").arg(i));
      column->addWidget(buttons_.back(), 0, Qt::AlignLeft);
    }
  }

  void show_finding(const Finding& finding) {
    if (finding == finding_) return;
    finding_ = finding;
    const QString mark = QStringList{"✕", "▲", "●"}.at(static_cast<int>(finding.severity));
    setObjectName(qs(finding.code));
    setAccessibleName(qs(severity_name(finding.severity)) + ": " + qs(finding.title));
    set_tone(*this, qs(severity_name(finding.severity)));
    title_->setText(mark + "  " + qs(finding.title));
    message_->setText(qs(finding.message));
    for (std::size_t i = 0; i < buttons_.size(); ++i) {
      buttons_[i]->setVisible(i < finding.fixes.size());
      if (i < finding.fixes.size()) buttons_[i]->setText(literal(qs(finding.fixes[i].label)));
    }
  }

 private:
  Finding finding_;
  QLabel* title_ = make_paragraph("strong");
  QLabel* message_ = make_paragraph("caption");
  std::vector<QPushButton*> buttons_;
};

}  // namespace

QWidget* make_findings_panel(Session& session) {
  auto* panel = new QWidget;
  QVBoxLayout* column = make_column(panel, {}, 6);
  column->addWidget(make_label("FINDINGS", "heading"));
  QLabel* none = make_paragraph("caption");
  none->setText("Nothing to report.");
  column->addWidget(none);
  on_change(session, panel,
            [&session, column, none, cards = std::vector<FindingCard*>()]() mutable {
              const Findings& findings = session.plan().findings;
              none->setVisible(findings.empty());
              while (cards.size() < findings.size())
                column->addWidget(cards.emplace_back(new FindingCard(session)));
              for (std::size_t i = 0; i < cards.size(); ++i) {
                if (i < findings.size()) cards[i]->show_finding(findings[i]);
                cards[i]->setVisible(i < findings.size());
              }
            });
  return panel;
}

}  // namespace gridlens::ui
