#include "ui/code/indentation.h"

#include <QTextBlock>
#include <QTextDocument>

namespace gridlens::ui {
namespace {

QString indent_of(const QString& line) {
  return line.left(std::ranges::find_if(line, [](QChar c) { return !c.isSpace(); }) - line.begin());
}

/// The indent of the first line that follows an opening brace at the margin.
QString indent_step(const QTextDocument& text) {
  for (QTextBlock block = text.begin(); block.isValid(); block = block.next()) {
    if (!block.text().trimmed().endsWith('{')) continue;
    const QString inner = block.next().text();
    const qsizetype more = indent_of(inner).size() - indent_of(block.text()).size();
    if (more > 0 && !inner.trimmed().isEmpty()) return indent_of(inner).right(more);
  }
  return "  ";
}

void unindent(const QTextBlock& block, const QString& step) {
  const qsizetype width =
      block.text().startsWith('\t') ? 1 : std::min(step.size(), indent_of(block.text()).size());
  QTextCursor cursor(block);
  cursor.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor, static_cast<int>(width));
  cursor.removeSelectedText();
}

void shift_lines(const QTextCursor& cursor, const QString& step, bool inwards) {
  const QTextDocument& text = *cursor.document();
  // A selection that ends at the start of a line leaves that line out.
  const int last =
      text.findBlock(std::max(cursor.selectionStart(), cursor.selectionEnd() - 1)).blockNumber();
  for (QTextBlock block = text.findBlock(cursor.selectionStart());
       block.isValid() && block.blockNumber() <= last; block = block.next()) {
    if (!inwards) {
      unindent(block, step);
    } else if (!block.text().isEmpty()) {
      QTextCursor(block).insertText(step);
    }
  }
}

}  // namespace

bool apply_indenting_key(const QKeyEvent& key, QTextCursor& cursor) {
  const QString before = cursor.block().text().left(cursor.positionInBlock());
  const bool enter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
  const bool tab = key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab;
  const bool closes = key.text() == "}" && before.trimmed().isEmpty() && !cursor.hasSelection();
  if (!enter && !tab && !closes) return false;

  const QString step = indent_step(*cursor.document());
  const bool back = key.key() == Qt::Key_Backtab || key.modifiers().testFlag(Qt::ShiftModifier);
  cursor.beginEditBlock();
  if (enter) {
    cursor.insertText("\n" + indent_of(before) + (before.trimmed().endsWith('{') ? step : ""));
  } else if (closes) {
    if (!before.isEmpty()) unindent(cursor.block(), step);
    cursor.insertText("}");
  } else if (back || cursor.hasSelection()) {
    shift_lines(cursor, step, !back);
  } else {
    cursor.insertText(step.mid(before.size() % step.size()));
  }
  cursor.endEditBlock();
  return true;
}

}  // namespace gridlens::ui
