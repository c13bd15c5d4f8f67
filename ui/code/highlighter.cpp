#include "ui/code/highlighter.h"

#include <QRegularExpression>

namespace gridlens::ui {
namespace {

struct TokenClass {
  const char* cuda;  ///< Patterns with no groups that capture.
  const char* ptx;
  QRgb light;
  QRgb dark;
};

constexpr const char* comment_pattern = R"(//.*|/\*.*?(?:\*/|$))";
constexpr const char* quoted_pattern = R"("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])+')";
constexpr const char* number_pattern = R"((?<![\w%$])\.?\d(?:[eEpP][+-]|[\w.'])*)";

/// Where two match at one place, the earlier wins.
constexpr auto token_classes = std::to_array<TokenClass>({
    {comment_pattern, comment_pattern, 0x5f6b7c, 0x8e9bad},
    {quoted_pattern, quoted_pattern, 0x00704f, 0x7fd6a8},
    {number_pattern, number_pattern, 0x9a4f00, 0xe8b36b},
    // What makes it GPU code.
    {R"(\b(?:__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|atomic[A-Z]\w*)\b)",
     R"(%(?:n?tid|n?ctaid|laneid|warpid)\b|\b(?:ld|st|atom|red|bar|barrier|cp|shfl|mma)\.[\w.:]+)",
     0x8a2fb8, 0xd2a0f5},
    {R"(^\s*#\s*\w+|\b(?:alignas|asm|break|case|class|const|constexpr|continue|default|do|else|enum)"
     R"(|extern|false|for|goto|if|inline|namespace|nullptr|operator|private|public|return|sizeof)"
     R"(|(?:static|reinterpret|const)_cast|static_assert|static|struct|switch|template|this|true)"
     R"(|typedef|typename|union|using|volatile|while)\b)",
     R"((?<![\w$%.])[a-z]+\d?(?:\.[\w:]+)+|\b(?:bra|ret|call|exit|trap)\b)", 0x1a56c4, 0x79b0ff},
    {R"(\b(?:auto|bool|void|signed|unsigned|dim3|half2?|size_t|u?int\d+_t)"
     R"(|(?:u?(?:char|short|int|long|longlong)|float|double)[1-4]?)\b)",
     R"((?<![\w$%])\.[a-z]\w*)", 0x00707a, 0x62cfd6},
});

/// One group for each class, in order.
QRegularExpression token_pattern(const char* TokenClass::* language) {
  QStringList groups;
  for (const TokenClass& each : token_classes) groups << QString("(%1)").arg(each.*language);
  return QRegularExpression(groups.join('|'));
}

enum BlockState : std::int8_t { InCode, InComment };

}  // namespace

void Highlighter::set_style(Syntax syntax, const Theme& theme) {
  if (syntax == syntax_ && &theme == theme_) return;
  syntax_ = syntax;
  theme_ = &theme;
  rehighlight();
}

void Highlighter::highlightBlock(const QString& text) {
  static const std::array patterns{token_pattern(&TokenClass::cuda),
                                   token_pattern(&TokenClass::ptx)};
  const auto colour = [this](qsizetype start, qsizetype length, const TokenClass& kind) {
    setFormat(static_cast<int>(start), static_cast<int>(length),
              QColor(theme_->dark ? kind.dark : kind.light));
  };
  qsizetype start = 0;
  setCurrentBlockState(InCode);
  if (previousBlockState() == InComment) {
    const qsizetype end = text.indexOf("*/");
    start = end < 0 ? text.size() : end + 2;
    colour(0, start, token_classes.front());
    if (end < 0) setCurrentBlockState(InComment);
  }
  for (const auto& match :
       patterns.at(static_cast<std::size_t>(syntax_)).globalMatch(text, start)) {
    colour(match.capturedStart(), match.capturedLength(),
           token_classes.at(match.lastCapturedIndex() - 1));
    const QStringView token = match.capturedView();
    if (token.startsWith(u"/*") && !token.mid(2).endsWith(u"*/")) setCurrentBlockState(InComment);
  }
}

}  // namespace gridlens::ui
