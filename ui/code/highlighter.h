#pragma once

#include <QSyntaxHighlighter>

#include "ui/theme/theme.h"

namespace gridlens::ui {

enum class Syntax : std::uint8_t { Cuda, Ptx };

class Highlighter : public QSyntaxHighlighter {
 public:
  explicit Highlighter(QTextDocument* document) : QSyntaxHighlighter(document) {}

  void set_style(Syntax syntax, const Theme& theme);

 protected:
  void highlightBlock(const QString& text) override;

 private:
  Syntax syntax_ = Syntax::Cuda;
  const Theme* theme_ = &light_theme();
};

}  // namespace gridlens::ui
