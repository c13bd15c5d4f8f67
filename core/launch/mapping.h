#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/launch/deal.h"
#include "core/launch/sheet.h"
#include "core/math/dim3.h"
#include "core/tensor/tensor.h"

namespace gridlens {

/// A tensor seen as a stack of matrices: its last axis, the one before, and all others as one.
struct Stack {
  Count planes = 1;
  Count rows = 1;
  Count cols = 1;

  [[nodiscard]] Count elements() const { return planes * rows * cols; }
};

[[nodiscard]] Stack stack_of(const Axes& lengths);

/// A cell of a sheet. It lies outside the tensor where the launch overhangs it.
struct Cell {
  Count plane = 0;
  Count row = 0;
  Count col = 0;

  friend bool operator==(const Cell&, const Cell&) = default;
};

/// One turn of one thread, in which it takes at most one element. Indices are linear, x fastest.
struct Slot {
  Count block = 0;
  Count thread = 0;
  Count pass = 0;  ///< Of the kernel's loop.
  Count item = 0;  ///< Within the pass.

  [[nodiscard]] Count warp() const { return thread / warp_size; }
  [[nodiscard]] Count lane() const { return thread % warp_size; }
  friend bool operator==(const Slot&, const Slot&) = default;
};

/// One line of a kernel's index arithmetic. It may use `blockIdx`, `threadIdx`, `pass`, `item` and
/// the names of earlier lines.
struct Assignment {
  std::string name;
  std::string formula;
};

/// An index of the arithmetic that runs over some neighbouring axes of the tensor. The kernel's
/// guard is that each such index is below its limit.
struct Coordinate {
  std::string name;
  std::size_t axes;  ///< How many axes it runs over; 0 for one that the tensor lacks.
  Count limit;
  Count reach;     ///< How many values it takes in the launch.
  Count step = 0;  ///< What the kernel's loop adds to it; 0 if no loop does.
};

struct Arithmetic {
  std::vector<Assignment> lines;
  std::vector<Coordinate> coordinates;  ///< Outermost first.
};

/// Which thread takes which element. Every function takes constant time.
///
/// The law: `slot_at(cell_of(s)) == s` for every slot `s` of the launch.
class Mapping {
 public:
  struct Geometry {
    Dim3 grid;
    Dim3 block;
    Axes lengths;  ///< Of the tensor, which is not empty.
  };

  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  virtual ~Mapping() = default;

  [[nodiscard]] virtual Cell cell_of(const Slot& slot) const = 0;
  /// None where no thread reaches.
  [[nodiscard]] virtual std::optional<Slot> slot_at(const Cell& cell) const = 0;

  /// The row-major number of the element in a cell; none outside the tensor.
  [[nodiscard]] std::optional<Count> element_at(const Cell& cell) const;
  [[nodiscard]] Cell cell_of_element(Count element) const;
  [[nodiscard]] std::optional<Count> element_of(const Slot& slot) const {
    return element_at(cell_of(slot));
  }
  [[nodiscard]] std::optional<Slot> owner_of(Count element) const {
    return slot_at(cell_of_element(element));
  }

  [[nodiscard]] virtual Count passes() const { return 1; }
  [[nodiscard]] virtual Count items() const = 0;
  /// Threads with at least one element.
  [[nodiscard]] virtual Count busy_threads() const = 0;
  /// Elements that have a thread.
  [[nodiscard]] virtual Count covered_elements() const = 0;
  [[nodiscard]] virtual Arithmetic arithmetic() const = 0;

  /// How many sheets hold an element or a thread.
  [[nodiscard]] virtual Count sheets() const { return stack_.planes; }
  /// The cells of a sheet that hold an element.
  [[nodiscard]] Regions body(Count plane) const;
  /// The cells of a sheet that a running thread comes to.
  [[nodiscard]] virtual Regions reach(Count plane) const = 0;
  /// The smallest region from the corner that holds both.
  [[nodiscard]] Region bounds(Count plane) const;
  /// Divides a sheet into runs of `blocks` consecutive blocks.
  [[nodiscard]] virtual Division by_blocks(Count plane, Count blocks) const = 0;
  /// Divides a sheet into the passes of the loop.
  [[nodiscard]] virtual Division by_passes(Count plane) const;

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// The tensor as it lies on the sheets, which for a wrapped 1-D tensor is not its shape.
  [[nodiscard]] const Stack& stack() const { return stack_; }
  [[nodiscard]] bool wrapped() const { return geometry_.lengths.size() < 2 && stack_.rows > 1; }
  [[nodiscard]] Count elements() const { return elements_; }
  [[nodiscard]] Count blocks() const { return blocks_; }
  [[nodiscard]] Count threads_per_block() const { return geometry_.block.volume(); }

 protected:
  Mapping(Geometry geometry, Stack stack);

  /// The name of the linear block or thread index, after adding the line that defines it if the
  /// grid or the block has several axes.
  [[nodiscard]] std::string linear_block(Arithmetic& arithmetic) const;
  [[nodiscard]] std::string linear_thread(Arithmetic& arithmetic) const;

 private:
  Geometry geometry_;
  Stack stack_;
  Count elements_;
  Count blocks_;
};

}  // namespace gridlens
