#pragma once

#include <compare>
#include <utility>
#include <vector>

#include "core/math/checked.h"

namespace gridlens {

/// Both indices are linear, x fastest.
struct ThreadId {
  Count block = 0;
  Count thread = 0;

  friend auto operator<=>(const ThreadId&, const ThreadId&) = default;
};

/// Who read an element, or who wrote it. An atomic does both.
struct Touch {
  Count count = 0;    ///< Accesses; 0 if there were none.
  ThreadId thread;    ///< The lowest reader, or the last writer.
  bool many = false;  ///< Other threads did too.
  bool many_blocks = false;
};

struct ElementUse {
  Touch read;
  Touch written;
};

/// What the traced blocks did to each element of one buffer.
class Footprint {
 public:
  using Range = std::pair<Count, Count>;  ///< The first element, and the one after the last.

  Footprint() = default;
  Footprint(const Footprint&) = delete;
  Footprint& operator=(const Footprint&) = delete;
  virtual ~Footprint() = default;

  /// Takes constant time.
  [[nodiscard]] virtual ElementUse at(Count element) const = 0;
  /// In order, apart from each other. Nothing outside them was touched.
  [[nodiscard]] virtual const std::vector<Range>& neighbourhoods() const = 0;
};

}  // namespace gridlens
