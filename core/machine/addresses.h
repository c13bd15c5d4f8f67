#pragma once

#include "core/machine/lanes.h"

// Every array lies alone in the middle of a large slot of addresses. So an address that misses its
// array still says which one was meant, and no address reaches the host's memory.
//
// Global arrays have slots of 2^48 bytes. Below the first lie windows of 2^32 bytes for the other
// spaces, where an address within the window is what `cvta.to` gives.

namespace gridlens::machine {

using ptx::StateSpace;

inline constexpr int global_slot_bits = 48;
inline constexpr int window_slot_bits = 23;
inline constexpr int window_bits = 32;
inline constexpr Word window_mask = (Word{1} << window_bits) - 1;
inline constexpr std::size_t max_global_arrays = 16'000;
inline constexpr std::size_t max_window_arrays = (1U << (window_bits - window_slot_bits)) - 1;

/// Banks and swizzles see a shared address only up to this period.
inline constexpr Count shared_period = 1024;

inline constexpr Word first_window = 0x7a00;
/// The address of a function is this plus its number.
inline constexpr Word first_function_address = Word{0x7900} << window_bits;

/// What to add to an address in this space to get a generic one.
[[nodiscard]] constexpr Word window_of(StateSpace space) {
  if (space == StateSpace::Generic || space == StateSpace::Global) return 0;
  return (first_window + static_cast<Word>(space)) << window_bits;
}

[[nodiscard]] constexpr StateSpace space_at(Word generic) {
  for (const StateSpace space : {StateSpace::Shared, StateSpace::Local, StateSpace::Const}) {
    if ((generic & ~window_mask) == window_of(space)) return space;
  }
  return StateSpace::Global;
}

[[nodiscard]] constexpr int slot_bits(StateSpace space) {
  return space == StateSpace::Global ? global_slot_bits : window_slot_bits;
}

/// The middle of the slot of the space's `number`-th array. Slot 0 stays empty for null pointers.
[[nodiscard]] constexpr Word slot_middle(StateSpace space, std::size_t number) {
  return window_of(space) + ((2 * Word{number} + 3) << (slot_bits(space) - 1));
}

}  // namespace gridlens::machine
