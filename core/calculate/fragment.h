#pragma once

#include "core/calculate/modifiers.h"

namespace gridlens::calculate {

/// The product of an `m` by `k` matrix A and a `k` by `n` matrix B, added to C.
struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;
};

/// From a modifier such as `m16n8k16`.
[[nodiscard]] std::optional<MatrixShape> shape_of(const ptx::Instruction& instruction);

enum class MatrixRole : std::uint8_t { A, B, C };

struct Cell {
  int row = 0;
  int column = 0;
};

/// How a warp's registers hold a matrix. It is cut into tiles of 8 lines. Four neighbouring lanes
/// share a line of a tile, and each has `run` consecutive elements of it.
struct Fragment {
  int lines = 0;
  int length = 0;  ///< Of a line.
  int run = 0;
  int element_bits = 0;
  int stack = 1;            ///< Tiles go across this many bands of 8 lines before they go along.
  bool by_columns = false;  ///< Its lines are the matrix's columns.

  /// In each lane.
  [[nodiscard]] int elements() const { return lines * length / 32; }
  [[nodiscard]] int register_bits() const { return std::max(element_bits, 32); }
  [[nodiscard]] int registers() const { return elements() * element_bits / register_bits(); }
  [[nodiscard]] Cell cell(int lane, int element) const;
};

[[nodiscard]] Fragment fragment_of(MatrixShape shape, MatrixRole role, const Type& type);

/// `wmma` gives an f16 factor 8 registers in every shape, and repeats it to fill them.
[[nodiscard]] int wmma_registers(const Fragment& fragment, MatrixRole role, const Type& type);

}  // namespace gridlens::calculate
