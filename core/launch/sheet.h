#pragma once

#include <vector>

#include "core/math/checked.h"

// The map draws a launch on sheets of cells, one sheet per slice of the tensor's outer axes. This
// file is the geometry of one sheet.

namespace gridlens {

/// A rectangle of cells. `right` and `bottom` lie just outside it.
struct Region {
  Count left = 0;
  Count top = 0;
  Count right = 0;
  Count bottom = 0;

  [[nodiscard]] Count width() const { return right - left; }
  [[nodiscard]] Count height() const { return bottom - top; }
  [[nodiscard]] bool empty() const { return right <= left || bottom <= top; }
  [[nodiscard]] bool contains(Count x, Count y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
  friend bool operator==(const Region&, const Region&) = default;
};

/// Rectangles that do not overlap.
using Regions = std::vector<Region>;

[[nodiscard]] Region intersection(const Region& a, const Region& b);
[[nodiscard]] Regions difference(Regions from, const Regions& cuts);
/// The first `cells` cells in reading order, in rows of `width`.
[[nodiscard]] Regions leading_cells(Count cells, Count width);

/// Cuts a sheet into numbered parts, such as blocks or waves. The sheet is ruled in units, the
/// units are numbered in reading order, and a part is a run of `period` of them.
struct Division {
  Count unit_width = 1;
  Count unit_height = 1;
  Count across = 1;      ///< Units in a row.
  Count row_offset = 0;  ///< Rows of cells above this sheet that the ruling runs through.
  Count first_unit = 0;
  Count period = 1;
  Count restart = max_count;  ///< Part numbers start again after this many units.
  Count merged = 1;           ///< How many parts of the original division one part stands for.
};

/// A rectangle that lies in one part.
struct Patch {
  Region cells;
  Count part = 0;
  Count lap = 0;  ///< How often the part numbers have started again.
};

/// Merges parts until each is at least `width` by `height` cells, or for runs that are thinner
/// than that, until each is a band of whole rows.
[[nodiscard]] Division coarsened(Division division, double width, double height);

/// Covers `region` with patches, in time proportional to their number.
[[nodiscard]] std::vector<Patch> patches_of(const Division& division, const Region& region);

}  // namespace gridlens
