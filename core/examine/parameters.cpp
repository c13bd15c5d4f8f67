#include "core/examine/parameters.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/document/argument_text.h"
#include "core/tensor/element_value.h"

namespace gridlens {
namespace {

std::string declaration_of(const Parameter& parameter) {
  return fmt::format("{} {}", parameter.type, parameter.name);
}

std::string argument_description(const PlannedArgument& argument) {
  if (argument.type) return fmt::format("a scalar of type {}", argument.type->name);
  if (argument.kind == PlannedArgument::Kind::Pointer)
    return argument.buffer() ? "a buffer" : "null";
  return "a struct of " + counted(std::ssize(argument.value.bytes), "byte");
}

std::string fitting_argument(const Parameter& parameter) {
  if (parameter.pointer)
    return fmt::format("a buffer, as in {}[1024]=zeros",
                       parameter.element.empty() ? "u8" : parameter.element);
  if (parameter.element.empty() || parameter.element_count > 1 || !parameter.members.empty())
    return fmt::format("{}, as in {{i32=1, f32=2}}", counted(parameter.bytes, "byte"));
  return fmt::format("a scalar of type {0}, as in {0}=1", parameter.element);
}

/// Signed and unsigned integers mix, as they do in a call.
bool same_numbers(const ElementType& a, const ElementType& b) {
  return format_of(a).integral() ? format_of(b).integral() : format_of(a) == format_of(b);
}

bool pairs_up(const PlannedArgument& argument, const Parameter& parameter) {
  return !argument.members.empty() && argument.members.size() == parameter.members.size();
}

bool suits(const PlannedArgument& argument, const Parameter& parameter) {
  if (std::ssize(argument.value.bytes) != parameter.bytes) return false;
  if (parameter.pointer) return argument.kind == PlannedArgument::Kind::Pointer;
  const auto wanted = find_element_type(parameter.element);
  if (!wanted || argument.kind == PlannedArgument::Kind::Struct) return true;
  return argument.type && same_numbers(*argument.type, *wanted);
}

/// PTX passes a pointer as a 64-bit integer, and `.b32` may hold a number of any kind.
bool suits_ptx(const PlannedArgument& argument, const ptx::Variable& parameter) {
  if (std::ssize(argument.value.bytes) != parameter.bytes) return false;
  if (parameter.type.starts_with('b') || argument.kind == PlannedArgument::Kind::Struct)
    return true;
  return parameter.type.starts_with('f') ==
         (argument.type && !format_of(*argument.type).integral());
}

/// Says what does not fit; empty if all does.
std::string misfit(const PlannedArgument& argument, const Parameter& parameter,
                   const ptx::Variable* in_ptx = nullptr) {
  if (in_ptx != nullptr ? !suits_ptx(argument, *in_ptx) : !suits(argument, parameter)) {
    return fmt::format("{} takes {}, and gets {}", declaration_of(parameter),
                       fitting_argument(parameter), argument_description(argument));
  }
  for (std::size_t i = 0; pairs_up(argument, parameter) && i < argument.members.size(); ++i) {
    const Parameter& member = parameter.members[i];
    // An array's items may be typed one by one, which leaves the rest out of step.
    if (member.element_count > 1 && !member.pointer && argument.members[i].members.empty()) break;
    const std::string problem = misfit(argument.members[i], member);
    if (!problem.empty())
      return fmt::format("{} has a member that does not fit: {}", declaration_of(parameter),
                         problem);
  }
  return {};
}

std::unexpected<Error> wrong_count(std::size_t count, std::string_view kernel,
                                   std::span<const Parameter> parameters) {
  std::vector<std::string> declarations(parameters.size());
  std::ranges::transform(parameters, declarations.begin(), declaration_of);
  const bool few = count < parameters.size();
  return bad_input(
      fmt::format("{}({}) takes {}, and gets {}.{}", kernel, fmt::join(declarations, ", "),
                  counted(std::ssize(parameters), "argument"), count,
                  few ? fmt::format(" Next, {} takes {}.", declarations[count],
                                    fitting_argument(parameters[count]))
                      : ""),
      argument_field(std::min(count, parameters.size())));
}

void warn_of_other_numbers(Plan& plan, const PlannedBuffer& buffer, const Parameter& parameter) {
  // Bytes, integers and vectors are the usual carriers of other types.
  const auto read_as = find_element_type(parameter.element);
  if (!read_as || format_of(*read_as).integral() || read_as->components > 1 ||
      parameter.element_count > 1 || buffer.type.bytes == 1 || same_numbers(*read_as, buffer.type))
    return;
  plan.findings.push_back(
      {"mismatched_type", Severity::Warning, "A buffer is not of its parameter's type",
       fmt::format(
           "{} holds {}, and {} takes its bytes as {}. Declare it as {} unless that is meant.",
           buffer.name, buffer.type.name, declaration_of(parameter), read_as->name,
           read_as->name)});
}

void adopt_parameter(Plan& plan, PlannedArgument& argument, const Parameter& parameter) {
  if (argument.name.empty()) argument.name = parameter.name;
  if (pairs_up(argument, parameter)) {
    for (std::size_t i = 0; i < argument.members.size(); ++i)
      adopt_parameter(plan, argument.members[i], parameter.members[i]);
    return;
  }
  for (const TraceArgument::Pointer& pointer : argument.value.pointers) {
    if (!parameter.pointer || !parameter.read_only)
      plan.buffers[pointer.buffer].access = Access::ReadWrite;
  }
  const auto index = argument.buffer();
  if (!index) return;
  PlannedBuffer& buffer = plan.buffers[*index];
  if (!buffer.named &&
      std::ranges::count(plan.buffers, parameter.name, &PlannedBuffer::name) == 0) {
    buffer.name = parameter.name;
    buffer.named = true;
  }
}

}  // namespace

Result<> fit_arguments(std::span<PlannedArgument> arguments, std::string_view kernel,
                       const Binary& binary, const CompiledEntry& entry) {
  if (arguments.size() != entry.parameters.size())
    return wrong_count(arguments.size(), kernel, entry.parameters);
  const ptx::Function* function = binary.module ? binary.module->find(entry.symbol) : nullptr;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ptx::Variable* declared = function == nullptr ? nullptr : &function->parameters.at(i);
    std::string& bytes = arguments[i].value.bytes;
    if (declared != nullptr && !arguments[i].members.empty() &&
        round_up(std::ssize(bytes), declared->alignment).saturated() == declared->bytes)
      bytes.resize(declared->bytes);
    const std::string problem =
        misfit(arguments[i], entry.parameters[i], binary.files.empty() ? declared : nullptr);
    if (!problem.empty())
      return bad_input(fmt::format("In {}, the parameter {}.", kernel, problem), argument_field(i));
  }
  return {};
}

void adopt_parameters(Plan& plan, std::span<const Parameter> parameters) {
  for (std::size_t i = 0; i < parameters.size(); ++i)
    adopt_parameter(plan, plan.arguments.at(i), parameters[i]);
}

void warn_of_other_types(Plan& plan, std::span<const Parameter> parameters) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (const auto buffer = plan.arguments.at(i).buffer())
      warn_of_other_numbers(plan, plan.buffers[*buffer], parameters[i]);
  }
  std::ranges::stable_sort(plan.findings, {}, &Finding::severity);
}

}  // namespace gridlens
