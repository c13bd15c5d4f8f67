#include "core/launch/sheet.h"

#include <algorithm>

namespace gridlens {

Region intersection(const Region& a, const Region& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

Regions difference(Regions from, const Regions& cuts) {
  for (const Region& cut : cuts) {
    Regions rest;
    for (const Region& whole : from) {
      const Region hole = intersection(whole, cut);
      if (hole.empty()) {
        rest.push_back(whole);
        continue;
      }
      rest.push_back({whole.left, whole.top, whole.right, hole.top});
      rest.push_back({whole.left, hole.top, hole.left, hole.bottom});
      rest.push_back({hole.right, hole.top, whole.right, hole.bottom});
      rest.push_back({whole.left, hole.bottom, whole.right, whole.bottom});
    }
    std::erase_if(rest, [](const Region& region) { return region.empty(); });
    from = std::move(rest);
  }
  return from;
}

Regions leading_cells(Count cells, Count width) {
  Regions regions;
  if (cells <= 0) return regions;
  const Count rows = cells / width;
  if (rows > 0) regions.push_back({0, 0, width, rows});
  if (cells % width > 0) regions.push_back({0, rows, cells % width, rows + 1});
  return regions;
}

Division coarsened(Division division, double width, double height) {
  const auto grow = [&](Count& size) {
    if (size > max_count / 4) return false;
    size *= 2;
    division.merged = (Checked(division.merged) * 2).saturated();
    return true;
  };
  if (division.period == 1) {
    while (real(division.unit_width) < width && division.across > 1 && grow(division.unit_width)) {
      division.across = ceil_div(division.across, 2);
    }
    while (real(division.unit_height) < height && grow(division.unit_height)) {
    }
    return division;
  }
  const auto too_small = [&] {
    const double run = real(std::min(division.period, division.restart));
    if (real(division.unit_height) >= height)
      return run * real(division.unit_width) < width && run < real(division.across);
    return run / real(division.across) * real(division.unit_height) < height;
  };
  while (too_small() && grow(division.period)) {
    if (division.period >= division.restart) division.restart = max_count;
  }
  return division;
}

std::vector<Patch> patches_of(const Division& division, const Region& region) {
  std::vector<Patch> patches;
  if (region.empty()) return patches;
  const auto clipped = [](Wide value, Count limit) {
    return static_cast<Count>(std::min<Wide>(value, limit));
  };
  for (Count y = region.top; y < region.bottom;) {
    const Count unit_row = (y + division.row_offset) / division.unit_height;
    const Wide row_start = division.first_unit + Wide{unit_row} * division.across;
    Wide rows = 1;
    Count bottom = y;
    for (Count x = region.left; x < region.right;) {
      const Count unit_col = x / division.unit_width;
      const auto unit = static_cast<Count>((row_start + unit_col) % division.restart);
      const Count left_in_part =
          std::min(division.period - unit % division.period, division.restart - unit);
      const Count right =
          clipped((Wide{unit_col} + left_in_part) * division.unit_width, region.right);
      if (x == region.left && right == region.right) {
        // The part spans the region, and goes on doing so for every further row that it fills.
        const Count spanned = (region.right - 1) / division.unit_width - unit_col + 1;
        rows += (left_in_part - spanned) / division.across;
      }
      bottom =
          clipped((unit_row + rows) * division.unit_height - division.row_offset, region.bottom);
      patches.push_back({{x, y, right, bottom},
                         unit / division.period,
                         static_cast<Count>((row_start + unit_col) / division.restart)});
      x = right;
    }
    y = bottom;
  }
  return patches;
}

}  // namespace gridlens
