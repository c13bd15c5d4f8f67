#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math/checked.h"

namespace gridlens {

/// A parameter of a kernel, or a member of a struct that is one.
struct Parameter {
  std::string name;  ///< From the source; made up from its position if it has none.
  std::string type;  ///< "const float*", with typedefs resolved.
  Count bytes = 0;
  Count offset = 0;  ///< Of a member, in bytes from the start of its struct.
  bool pointer = false;
  bool read_only = false;  ///< It points to const.
  /// The element type that describes it or what it points to, such as "f32"; empty if none does.
  std::string element;
  Count element_count = 1;  ///< 6 for a pointer to a struct of six floats, or an array of six.
  std::vector<Parameter> members;  ///< Of a struct that is passed by value, where they are known.

  friend bool operator==(const Parameter&, const Parameter&) = default;
};

}  // namespace gridlens
