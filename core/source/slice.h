#pragma once

#include <set>

#include "core/source/outline.h"

namespace gridlens::source {

using Words = std::set<std::string, std::less<>>;
using Declarations = std::set<const Declaration*>;

/// The part of a program that some kernels need. NVRTC refuses any host code, and what a kernel
/// does not need may lean on headers that are not there.
struct Slice {
  enum class Fate : std::uint8_t { Keep, Drop, MarkAsDevice, MakeConstexpr };

  Declarations kept;
  std::vector<Fate> fates;  ///< Of each token.
  Words mentioned;          ///< Every name in what is kept.
  Words declared;           ///< The names that it declares outside all namespaces.
};

/// Follows names from the roots, whatever their scopes, so it may keep more than is needed.
[[nodiscard]] Slice slice_from(const Outline& outline, const Declarations& roots,
                               const Declarations& barred = {});

/// The program's files with all else blanked. Every line keeps its number.
[[nodiscard]] Definitions sliced_files(const Outline& outline, const Slice& slice);

}  // namespace gridlens::source
