#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"

namespace gridlens {

/// The parts of an argument as `--arg` takes it. Nothing in it is evaluated.
struct ArgumentText {
  enum class Kind : std::uint8_t {
    Scalar,  ///< `TYPE=VALUE`
    Buffer,  ///< `TYPE[SHAPE]=FILL`. A .npy file can supply the shape, or the type and the shape.
    Word,    ///< The name of a buffer, `null` or `layout(BUFFER)`, in `value`.
    Struct,  ///< `{ARGUMENT, ...}`
  };

  Kind kind = Kind::Word;
  std::string name;
  std::string type;
  std::string shape;
  std::string value;  ///< Or the fill.
  std::vector<ArgumentText> members;

  [[nodiscard]] bool names_file() const;
  /// `parse_argument` gives these parts back.
  [[nodiscard]] std::string text() const;
};

[[nodiscard]] Result<ArgumentText> parse_argument(std::string_view text);

/// What `Error::field` holds for one of a launch's arguments or constants: "arg 2", from 0.
[[nodiscard]] std::string argument_field(std::size_t index);
[[nodiscard]] std::string constant_field(std::size_t index);

}  // namespace gridlens
