#include "tests/support/instruction_forms.h"

#include <algorithm>
#include <cctype>
#include <fstream>

#include <fmt/format.h>

#include "core/base/text.h"

namespace gridlens::test {
namespace {

std::vector<std::string> lines_of_instruction_data(const std::string& name) {
  std::ifstream file(TEST_DATA "/instructions/" + name);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && !line.starts_with('#')) lines.push_back(line);
  }
  return lines;
}

/// `<a/b>` stands for each of its choices. `$1` repeats the first choice made, and so on.
void expand_choices(const std::string& pattern, int made, std::vector<std::string>& forms) {
  const std::size_t open = pattern.find('<');
  if (open == std::string::npos) {
    forms.push_back(pattern);
    return;
  }
  const std::size_t close = pattern.find('>', open);
  for (const std::string& choice : split(pattern.substr(open + 1, close - open - 1), '/')) {
    const std::string rest =
        replaced(pattern.substr(close + 1), fmt::format("${}", made + 1), choice);
    expand_choices(fmt::format("{}{}{}", pattern.substr(0, open), choice, rest), made + 1, forms);
  }
}

std::string register_type(const std::string& kind) {
  static const std::map<std::string, std::string> others{{"p", "pred"}, {"s", "b16"}, {"h", "b16"},
                                                         {"b", "b16"},  {"e", "b16"}, {"l", "b64"},
                                                         {"d", "b64"}};
  return others.contains(kind) ? others.at(kind) : "b32";
}

constexpr std::size_t row_bytes = std::size_t{8} * form_cases;

/// Declares, loads and stores the registers that a form mentions.
class FormWriter {
 public:
  /// Gives the text that stands for `%WORD`, or with a count for `%WORD*COUNT`.
  std::string registers(const std::string& word, int count) {
    if (word == "cell" || word == "tile") has_cells_ = true;
    if (word == "cell" || word == "tile" || word == "slot") return "%" + word;
    if (std::isdigit(word.back()) != 0) return declared(word);
    std::string names;
    for (int index = 0; index < count; ++index)
      names += (index == 0 ? "" : ", ") + declared(word + std::to_string(100 + known_.size()));
    ++operands_;
    return names;
  }

  FormKernel finish(const std::string& body) {
    kernel_.ptx =
        fmt::format(R"(.version 8.8
.target sm_90
.address_size 64
.visible .entry form(.param .u64 inputs, .param .u64 outputs) {{
.shared .align 8 .b8 slots[{0}];
.reg .b32 %case, %word, %slot;
.reg .b64 %in, %out, %cell, %tile;
mov.u32 %word, %tid.x;
mov.u32 %slot, slots;
mad.lo.u32 %slot, %word, 8, %slot;
mov.u32 %case, %ctaid.x;
mad.lo.u32 %case, %case, {1}, %word;
ld.param.u64 %in, [inputs];
ld.param.u64 %out, [outputs];
cvta.to.global.u64 %in, %in;
cvta.to.global.u64 %out, %out;
add.u64 %tile, %out, {2};
mad.wide.u32 %cell, %case, 32, %tile;
and.b32 %word, %case, -32;
mad.wide.u32 %tile, %word, 32, %tile;
mad.wide.u32 %in, %case, 8, %in;
mad.wide.u32 %out, %case, 8, %out;
{3}{4};
{5}ret;
}}
)",
                    8 * form_block, form_block, kernel_.output_bytes, before_, body, after_);
    if (has_cells_) kernel_.output_bytes += 4 * row_bytes;
    return kernel_;
  }

 private:
  std::string declared(const std::string& word) {
    std::string name = "%" + word;
    if (std::ranges::find(known_, word) != known_.end()) return name;
    known_.push_back(word);
    const std::size_t start = word.starts_with('_') ? 1 : 0;
    const std::string kind = lowered(word.substr(start, word.find_first_of("0123456789") - start));
    const std::string type = register_type(kind);
    before_ += fmt::format(".reg .{} {};\n", type, name);
    const std::string memory_type = kind == "p" ? "b32" : type;
    const std::string moved = kind == "p" ? "%word" : name;
    if (std::islower(word.front()) != 0) {
      before_ += fmt::format("ld.global.{} {}, [%in+{}];\n", memory_type, moved,
                             kernel_.inputs.size() * row_bytes);
      if (kind == "p") before_ += fmt::format("setp.ne.b32 {}, %word, 0;\n", name);
      kernel_.inputs.push_back({kind, operands_});
    } else if (std::isupper(word.front()) != 0) {
      if (kind == "p") after_ += fmt::format("selp.b32 %word, 1, 0, {};\n", name);
      after_ +=
          fmt::format("st.global.{} [%out+{}], {};\n", memory_type, kernel_.output_bytes, moved);
      kernel_.output_bytes += row_bytes;
    }
    return name;
  }

  FormKernel kernel_;
  std::vector<std::string> known_;
  std::string before_;
  std::string after_;
  int operands_ = 0;
  bool has_cells_ = false;
};

}  // namespace

std::vector<std::string> instruction_forms() {
  std::vector<std::string> forms;
  for (const std::string& pattern : lines_of_instruction_data("forms.txt"))
    expand_choices(pattern, 0, forms);
  return forms;
}

FormKernel kernel_of_form(const std::string& form) {
  FormWriter writer;
  const std::string fill =
      "st.global.v4.b32 [%cell], {%q*4}; st.global.v4.b32 [%cell+16], {%q*4}; bar.warp.sync -1";
  const std::vector<std::string> pieces = split(replaced(form, "FILL", fill), '%');
  std::string body = pieces.front();
  for (const std::string& piece : std::span(pieces).subspan(1)) {
    const std::size_t end = std::min(piece.find_first_of(" ,;|]}*+"), piece.size());
    const bool repeated = piece[end] == '*';
    body += writer.registers(piece.substr(0, end), repeated ? piece[end + 1] - '0' : 1);
    body += piece.substr(repeated ? end + 2 : end);
  }
  return writer.finish(body);
}

std::string digest_of(std::string_view outputs) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char byte : outputs) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::map<std::string, std::string> recorded_digests() {
  std::map<std::string, std::string> digests;
  for (const std::string& line : lines_of_instruction_data("h100.txt"))
    digests[line.substr(line.find(' ') + 1)] = line.substr(0, line.find(' '));
  return digests;
}

}  // namespace gridlens::test
