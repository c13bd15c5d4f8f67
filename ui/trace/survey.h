#pragma once

#include <algorithm>

#include "ui/map/viewport.h"
#include "ui/trace/array_record.h"

namespace gridlens::ui {

/// Cells that are drawn as one. Where they are large enough to see, it is a single cell.
struct Bin {
  Count element = 0;  ///< The one that it stands for: at fault, or else touched, if any is.
  Touch touch;
  bool gap = false;  ///< It holds an element with no touch.
  bool wrong = false;
  bool stray = false;  ///< An access past the end landed here.
  bool of_block = false;
  bool of_thread = false;
  bool current = false;  ///< Of the access that stepping has got to.
};

/// A number for each bin of a survey, in reading order. Bins with one number belong together.
using BinKeys = std::vector<Count>;
inline constexpr Count no_key = -1;

/// Who touches a region of one sheet, asked at the grain of the screen. Its cost follows the
/// region's pixels and the length of the replay, whatever the size of the array.
class Survey {
 public:
  struct Area {
    QRectF rect;
    Count key = 0;
  };

  Survey(const ArrayRecord& record, Side side, const Viewport& viewport, Count plane,
         const Region& cells);

  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
  [[nodiscard]] Count across() const { return grid_.width(); }
  [[nodiscard]] Count cells_across_bin() const { return step_x_; }
  [[nodiscard]] Count cells_down_bin() const { return step_y_; }
  [[nodiscard]] bool merged() const { return step_x_ > 1 || step_y_ > 1; }
  [[nodiscard]] QRectF rect(Count bin) const;

  template <class Key>
  [[nodiscard]] BinKeys keys(Key key) const {
    BinKeys result(bins_.size());
    std::ranges::transform(bins_, result.begin(), key);
    return result;
  }
  template <class Test>
  [[nodiscard]] BinKeys where(Test test) const {
    return keys([&](const Bin& bin) { return std::invoke(test, bin) ? 0 : no_key; });
  }
  /// Covers the bins that have a key with few rectangles.
  [[nodiscard]] std::vector<Area> areas(const BinKeys& keys) const;
  /// The borders between bins of different keys.
  [[nodiscard]] std::vector<QLineF> edges(const BinKeys& keys) const;

 private:
  [[nodiscard]] Region cells_of(const Region& bins) const;
  /// Null for an element outside the region.
  [[nodiscard]] Bin* bin_of(Count element);
  void probe();
  void search_neighbourhoods();
  void mark_faults();
  void mark_selection();

  const ArrayRecord& record_;
  Side side_;
  const Viewport& viewport_;
  Count plane_;
  Count step_x_;
  Count step_y_;
  Region grid_;  ///< In bins from the sheet's corner, so that panning does not change them.
  Region cells_;
  Footprint::Range rows_;  ///< The elements of the region's rows.
  std::vector<Bin> bins_;
};

}  // namespace gridlens::ui
