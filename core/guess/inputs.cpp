#include "core/guess/inputs.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/source/declarations.h"
#include "core/tensor/element_value.h"

namespace gridlens::guess {
namespace {

using source::among;
using enum Input::Role;

/// Patterns match a name in lower case without its underscores, and the first that fits wins.
struct NameRule {
  std::string_view names;
  Input::Role role;
  std::string_view value;
};

constexpr auto integer_rules = std::to_array<NameRule>({
    {"*seed*", Fixed, "1"},
    {"block*size blockdim* *threads* tile tile*size tile*width tile*dim", Threads, ""},
    {"inc[xy] *dilation* *groups stride[hwxy] [sd][0-2hw] *factor* *repeat*", Fixed, "1"},
    {"ld ld? ld*dim *pitch* *stride* *step[0-9] widthstep nb[0-9]* *padded* n?*pad", Stride, ""},
    {"*offset* *start* *begin* *first* *base* *pad* p[0-2hw] *shift* *mode* *flag* *low* lo *axis* "
     "*causal* *transpos* *accum* use* is[a-z][a-z][a-z]* has* *idx *index *id pos *past* rank",
     Fixed, "0"},
    {"*radius* *reach* *halo* r *level* *phase* *stage* *pass* step *depthlevel", Fixed, "2"},
    {"*window* *mask* *filter* *kernel* ksize k[hw] *taps* topk *val *value alpha beta *scal* "
     "*thresh* *target* *key",
     Fixed, "3"},
    {"*iter* *steps* *rounds* *loops* *reps* *log* *bits* *perthread*", Fixed, "4"},
    {"*limit* *max", Fixed, "100"},
    {"b *batch* bs bsz", Size, "2"},
    {"nh *heads* nhead *channels* c[io]n cout [io]c", Size, "4"},
});

constexpr auto real_rules = std::to_array<NameRule>({
    {"*eps* *tol* *soften*", Fixed, "1e-5"},
    {"dt *timestep* *deltat* lr *rate* *decay*", Fixed, "0.01"},
    {"beta* *momentum* *damp* *prob* p *dropout*", Fixed, "0.5"},
    {"*min* *low* *thresh* *bias*", Fixed, "0"},
    {"a alpha *factor* scalar", Fixed, "2"},
    {"?*", Fixed, "1"},
});

/// Multiples of a warp that differ from each other. Many sizes must each be smaller.
constexpr std::array<Count, 3> lengths_of_few{64, 96, 128};
constexpr std::array<Count, 6> lengths_of_many{32, 16, 8, 4, 2, 2};

std::string plain_name(const std::string& name) { return replaced(lowered(name), "_", ""); }

bool is_whole(const std::string& type) {
  const auto element = find_element_type(type);
  return element && format_of(*element).integral();
}

Input buffer_for(const Parameter& parameter) {
  const std::string name = plain_name(parameter.name);
  Input input{.role = Buffer,
              .type = parameter.element.empty() ? "u8" : parameter.element,
              .value = "random",
              .read_only = parameter.read_only,
              .components = std::max<Count>(parameter.element_count, 1)};
  // Nothing says what the bytes of a mixed struct mean, and zeros are safe as an index.
  if (parameter.element.empty() && input.components > 1) input.value = "zeros";
  if (parameter.element.empty() && input.components == 1) input.type = "f32";
  if (!is_whole(input.type) || among(input.type, "?8 uchar? bool")) return input;
  input.value = index_fill;
  if (among(name, "*offsets* *ptr* *starts* *perm* *sorted* *prefix* *cuseq*"))
    input.value = "iota";
  if (!parameter.read_only &&
      among(name, "*count* *flag* *lock* *mutex* *ticket* *hist* *bins* *total* *state* *out*"))
    input.value = "zeros";
  return input;
}

/// Names such as p0, p1, p2 only count the parameters, and say nothing of their meaning.
bool are_numbered(std::span<const Parameter> parameters) {
  if (parameters.empty() || !among(parameters[0].name, "*[01]")) return false;
  const std::string& first = parameters[0].name;
  const std::string stem = first.substr(0, first.size() - 1);
  int number = first.back() - '0';
  for (const Parameter& parameter : parameters) {
    if (parameter.name != stem + std::to_string(number++)) return false;
  }
  return true;
}

Input scalar_for(const Parameter& parameter, bool numbered) {
  Input input{.role = Size, .type = parameter.element};
  const std::string name = numbered ? "unnamed" : plain_name(parameter.name);
  for (const NameRule& rule :
       is_whole(input.type) ? std::span<const NameRule>(integer_rules) : real_rules) {
    if (!among(name, rule.names)) continue;
    input.role = rule.role;
    input.value = rule.value;
    break;
  }
  const bool plain_integer =
      source::is_type_word(parameter.type.substr(0, parameter.type.find(' '))) ||
      parameter.type.starts_with('.');
  if (input.type == "bool" || (is_whole(input.type) && !plain_integer))
    return {.type = input.type, .value = "0"};
  if (parameter.bytes < 4 && input.role != Fixed) return {.type = input.type, .value = "1"};
  return input;
}

bool is_scalar(const Parameter& parameter) {
  return !parameter.element.empty() && parameter.element_count == 1 && parameter.members.empty();
}

/// The members of a union overlap, and then only the first is given.
std::vector<const Parameter*> separate_members(const Parameter& whole) {
  std::vector<const Parameter*> members;
  for (const Parameter& member : whole.members) {
    if (members.empty() || member.offset >= members.back()->offset + members.back()->bytes)
      members.push_back(&member);
  }
  return members;
}

void add_inputs(const Parameter& parameter, std::size_t index, bool member, bool numbered,
                Inputs& inputs) {
  if (!parameter.pointer && !is_scalar(parameter)) {
    for (const Parameter* part : separate_members(parameter))
      add_inputs(*part, index, true, false, inputs);
    return;
  }
  Input input = parameter.pointer ? buffer_for(parameter) : scalar_for(parameter, numbered);
  input.name = parameter.name;
  while (std::ranges::count(inputs, input.name, &Input::name) > 0 ||
         among(input.name, "min max pow gcd null"))
    input.name += '_';
  input.parameter = index;
  input.member = member;
  inputs.push_back(std::move(input));
}

void choose_lengths(Inputs& inputs) {
  const auto open = [](const Input& input) { return input.role == Size && input.value.empty(); };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(inputs, open));
  std::size_t taken = 0;
  std::size_t axes = 0;
  for (Input& input : inputs) {
    if (open(input)) {
      // The last sizes are usually the innermost, which vectors and warps run along.
      const std::size_t from_end = std::min(count - ++taken, lengths_of_many.size() - 1);
      input.value = std::to_string(count <= lengths_of_few.size() ? lengths_of_few.at(taken - 1)
                                                                  : lengths_of_many.at(from_end));
    }
    if (input.role == Size && ++axes > lengths_of_many.size()) input.role = Fixed;
  }
}

/// Rows do not overlap if the stride is at least their length.
std::string stride_over(const Inputs& inputs) {
  std::string longest;
  const auto sizes = std::ranges::count(inputs, Size, &Input::role);
  for (const Input& input : inputs) {
    if (input.role != Size) continue;
    if (sizes <= 2 && among(plain_name(input.name), "*width* *col* w nx *hidden* *dim"))
      return input.name;
    longest = longest.empty() ? input.name : fmt::format("max({}, {})", longest, input.name);
  }
  return longest;
}

std::string repeated(std::string_view text, Count count) {
  return fmt::format("{}", fmt::join(std::vector(static_cast<std::size_t>(count), text), ", "));
}

/// Arrays of sizes and of strides describe a packed tensor with equal axes.
Count array_item(const Parameter& array, Count index) {
  const Count bits = array.element_count <= 3 ? 5 : 2;
  if (!is_whole(array.element) || array.element_count > 8) return 1;
  if (array.name.contains("stride")) return Count{1} << bits * (array.element_count - 1 - index);
  return among(array.name, "*size* *shape* *dim*") ? Count{1} << bits : 1;
}

Count natural_alignment(const Parameter& parameter) {
  if (parameter.pointer || is_scalar(parameter)) return parameter.bytes;
  Count alignment = parameter.members.empty() && !parameter.element.empty()
                        ? parameter.bytes / parameter.element_count
                        : 1;
  for (const Parameter* member : separate_members(parameter))
    alignment = std::max(alignment, natural_alignment(*member));
  return std::max<Count>(alignment, 1);
}

std::string text_for(const Parameter& parameter, Inputs::const_iterator& next) {
  if (parameter.pointer || is_scalar(parameter)) {
    const Input& input = *next++;
    return fmt::format("{}:{}{}={}", input.name, input.type,
                       parameter.pointer ? fmt::format("[{}]", fmt::join(input.extents, ", ")) : "",
                       input.value);
  }
  std::vector<std::string> parts;
  Count at = 0;
  const auto pad_to = [&](Count offset, Count alignment) {
    if (round_up(at, alignment).saturated() < offset)
      parts.push_back(repeated("u8=0", offset - at));
  };
  for (const Parameter* member : separate_members(parameter)) {
    pad_to(member->offset, natural_alignment(*member));
    parts.push_back(text_for(*member, next));
    at = member->offset + member->bytes;
  }
  if (parts.empty() && !parameter.element.empty()) {
    for (Count i = 0; i < parameter.element_count; ++i)
      parts.push_back(fmt::format("{}={}", parameter.element, array_item(parameter, i)));
  } else {
    pad_to(parameter.bytes, natural_alignment(parameter));
  }
  return fmt::format("{}:{{{}}}", parameter.name, fmt::join(parts, ", "));
}

}  // namespace

Inputs inputs_for(std::span<const Parameter> parameters) {
  Inputs inputs;
  const bool numbered = are_numbered(parameters);
  for (std::size_t index = 0; index < parameters.size(); ++index)
    add_inputs(parameters[index], index, false, numbered, inputs);
  choose_lengths(inputs);
  const std::string stride = stride_over(inputs);
  // In a convolution or a pooling, a stride is the step of the window.
  const bool slides = std::ranges::any_of(inputs, [](const Input& input) {
    return input.role == Fixed && among(plain_name(input.name), "*pad* *kernel* *window* ksize");
  });
  for (Input& input : inputs) {
    if (input.role != Stride) continue;
    const bool steps = stride.empty() || (plain_name(input.name) == "stride" && slides);
    input.role = steps ? Fixed : Stride;
    input.value = steps ? "2" : stride;
  }
  return inputs;
}

std::vector<std::string> argument_texts(std::span<const Parameter> parameters,
                                        const Inputs& inputs) {
  std::vector<std::string> texts;
  auto next = inputs.begin();
  for (const Parameter& parameter : parameters) texts.push_back(text_for(parameter, next));
  return texts;
}

}  // namespace gridlens::guess
