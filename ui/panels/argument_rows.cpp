#include <QFileDialog>
#include <QGridLayout>

#include <fmt/format.h>

#include "core/document/argument_text.h"
#include "core/math/list_text.h"
#include "core/tensor/npy.h"
#include "ui/panels/panels.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

constexpr const char* argument_help =
    "A scalar: i32=N\nA buffer: f32[M, N]=zeros, iota, random, random(10), a number or a .npy "
    "file\nAn earlier buffer's name, or null\nA struct: {i32=4, f32=0.5}";

Parameter parameter_at(const Session& session, std::size_t index) {
  const auto parameters = session.tracer().fitting().parameters();
  return index < parameters.size() ? parameters[index] : Parameter{};
}

/// The caption gives the parameter's name, so the text leaves it out.
Binding argument_binding(const Session& session, std::size_t index) {
  const auto read = [&session, index](const Document& document, std::size_t launch) {
    const std::vector<std::string>& texts = document.launches.at(launch).arguments;
    const std::string text = index < texts.size() ? texts[index] : "";
    const std::string label = parameter_at(session, index).name + ":";
    return text.starts_with(label) ? text.substr(label.size()) : text;
  };
  const auto write = [&session, index](Document& document, std::size_t launch,
                                       const std::string& text) {
    std::vector<std::string>& texts = document.launches.at(launch).arguments;
    const std::string name = parameter_at(session, index).name;
    const auto parsed = parse_argument(text);
    const bool needs_name =
        !name.empty() && parsed && parsed->name.empty() && parsed->kind != ArgumentText::Kind::Word;
    texts.resize(std::max(texts.size(), index + 1));
    texts[index] = needs_name ? name + ":" + text : text;
    while (texts.size() > session.tracer().fitting().parameters().size() && texts.back().empty())
      texts.pop_back();
  };
  return {argument_field(index), read, write, argument_help};
}

/// Lengths that were axes of the shape stay so, and take the file's values.
Document with_file(Document document, const Session& session, std::size_t index,
                   const std::string& path) {
  const Binding binding = argument_binding(session, index);
  const std::size_t launch = session.view().focus.launch;
  const auto old = parse_argument(binding.read(document, launch)).value_or(ArgumentText{});
  ArgumentText argument{ArgumentText::Kind::Buffer, old.name, old.type, {}, path};
  const std::vector<std::string> lengths = split_list(old.shape).items;
  const std::vector<std::string> axes = split_list(document.axes).items;
  const auto header = read_npy_header(path);
  if (header && header->lengths.size() == lengths.size() &&
      std::ranges::all_of(lengths,
                          [&](const auto& each) { return std::ranges::count(axes, each) > 0; })) {
    argument.shape = old.shape;
    for (std::size_t i = 0; i < lengths.size(); ++i)
      std::ignore = set_name(document, lengths[i], std::to_string(header->lengths[i]));
  }
  binding.write(document, launch, argument.text());
  return document;
}

QWidget* make_argument_row(Session& session, std::size_t index) {
  QLineEdit* edit = make_bound_edit(session, argument_binding(session, index));
  QWidget* row = make_field_row(session, {{{}, edit}});
  auto* caption = row->findChild<QLabel*>();
  QPushButton* pick = make_button("…", [&session, row, index] {
    const QString path = ask_for_npy(*row);
    if (!path.isEmpty())
      session.replace(with_file(session.document(), session, index, path.toStdString()),
                      "Choose file");
  });
  pick->setObjectName(QString("pick-%1").arg(index));
  pick->setToolTip("Fill it from a .npy file");
  add_beside(*row, pick);
  caption->setTextFormat(Qt::RichText);
  const auto refresh = [&session, edit, caption, pick, index] {
    const Parameter parameter = parameter_at(session, index);
    const QString name =
        parameter.name.empty() ? QString("Argument %1").arg(index) : qs(parameter.name);
    caption->setText(QString(R"(<b style="color:%1">%2</b>&nbsp; %3)")
                         .arg(session.theme().text.name(), name.toHtmlEscaped(),
                              qs(parameter.type).toHtmlEscaped()));
    caption->setToolTip(qs(parameter.type).toHtmlEscaped());
    edit->setAccessibleName(name + ", " + qs(parameter.type));
    pick->setAccessibleName("Choose a .npy file for " + name);
    pick->setVisible(parameter.pointer);
  };
  on_change(session, row, refresh);
  QObject::connect(&session, &Session::appearance_changed, row, refresh);
  return row;
}

}  // namespace

QString ask_for_npy(QWidget& parent) {
  return QFileDialog::getOpenFileName(&parent, "Choose an array", {},
                                      "NumPy arrays (*.npy);;All files (*)");
}

QWidget* make_argument_rows(Session& session) {
  auto* panel = new QWidget;
  QVBoxLayout* column = make_column(panel, {}, 5);
  on_change(session, panel, [&session, panel, column] {
    const Launch& launch = session.document().launches.at(session.view().focus.launch);
    const auto wanted = static_cast<int>(
        std::max(session.tracer().fitting().parameters().size(), launch.arguments.size()));
    const bool grows = column->count() < wanted;
    while (column->count() < wanted) column->addWidget(make_argument_row(session, column->count()));
    for (int i = 0; i < column->count(); ++i) column->itemAt(i)->widget()->setVisible(i < wanted);
    if (grows && panel->parentWidget() != nullptr) order_tabs(*panel->parentWidget());
  });
  return panel;
}

}  // namespace gridlens::ui
