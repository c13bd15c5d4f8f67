#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/math/expression.h"
#include "core/source/signature.h"

namespace gridlens::guess {

/// A pointer or a number that a kernel takes, by itself or in a struct.
struct Input {
  enum class Role : std::uint8_t {
    Buffer,
    Size,     ///< An axis of the shape.
    Stride,   ///< The distance between rows, which follows the sizes.
    Threads,  ///< It repeats the block's width.
    Fixed,
  };

  Role role = Role::Fixed;
  std::string name;  ///< No other input has it.
  std::string type;
  std::string value;          ///< A formula, or a buffer's fill.
  std::size_t parameter = 0;  ///< The one that it is, or is part of.
  bool member = false;
  bool read_only = false;
  Count components = 1;              ///< How many of `type` make one element of a buffer.
  std::vector<std::string> extents;  ///< Of a buffer.

  friend bool operator==(const Input&, const Input&) = default;
};

using Inputs = std::vector<Input>;

/// Goes by names and types alone. A size's value is the length that its axis starts with.
[[nodiscard]] Inputs inputs_for(std::span<const Parameter> parameters);

/// One text for each parameter, as a launch holds them.
[[nodiscard]] std::vector<std::string> argument_texts(std::span<const Parameter> parameters,
                                                      const Inputs& inputs);

/// The fill of whole numbers that may be indices, so that they lead nowhere far.
inline constexpr std::string_view index_fill = "random(16)";

}  // namespace gridlens::guess
