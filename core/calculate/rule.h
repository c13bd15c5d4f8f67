#pragma once

#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/calculate/modifiers.h"

// An operation is a function from the modifiers and one lane's sources to its result, or to an
// array of its results. A rule says which instructions it computes.

namespace gridlens::calculate {

/// An operation's loop over a warp.
struct Loop {
  std::size_t sources = 0;
  std::size_t results = 0;
  Calculator portable = nullptr;
  Calculator with_avx2 = nullptr;  ///< May be null.
};

enum class Carry : std::uint8_t { None, In, Out, Both };

struct Rule {
  std::string_view opcodes;
  std::string_view pattern;  ///< As `match` takes it.
  Loop loop;
  Carry carry = Carry::None;
};

// In a table the first rule that fits is taken.
[[nodiscard]] std::span<const Rule> integer_rules();
[[nodiscard]] std::span<const Rule> bit_rules();
[[nodiscard]] std::span<const Rule> move_rules();
[[nodiscard]] std::span<const Rule> comparison_rules();
[[nodiscard]] std::span<const Rule> video_rules();
[[nodiscard]] std::span<const Rule> float_rules();
[[nodiscard]] std::span<const Rule> approximate_rules();
[[nodiscard]] std::span<const Rule> conversion_rules();
/// Faster ways to the results of the commonest float rules.
[[nodiscard]] std::span<const Rule> host_float_rules();

using Pair = std::array<Word, 2>;
using Triple = std::array<Word, 3>;

template <class Result>
inline constexpr std::size_t words_in = std::tuple_size_v<Result>;
template <>
inline constexpr std::size_t words_in<Word> = 1;

template <auto Operation>
struct OverLanes;

template <class Result, class... Sources, Result (*Operation)(Modifiers, Sources...)>
struct OverLanes<Operation> {
  static constexpr std::size_t sources = sizeof...(Sources);
  static constexpr std::size_t results = words_in<Result>;

  static void run(Mode mode, const Lanes* const* from, Lanes* const* to) {
    run_with(Modifiers{mode}, from, to, std::index_sequence_for<Sources...>{});
  }

  [[gnu::flatten]] static void run_inlined(Mode mode, const Lanes* const* from, Lanes* const* to) {
    run(mode, from, to);
  }

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma,bmi2")]]
#endif
  static void run_with_avx2(Mode mode, const Lanes* const* from, Lanes* const* to) {
    run(mode, from, to);
  }

 private:
  template <std::size_t... Index>
  static void run_with(Modifiers modifiers, const Lanes* const* from, Lanes* const* to,
                       std::index_sequence<Index...> /*indices*/) {
    const std::array<const Word*, sources> inputs{from[Index]->data()...};
    Word* const first = to[0]->data();
    // A result may be a source, but no lane reads what another writes.
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (std::size_t lane = 0; lane < std::tuple_size_v<Lanes>; ++lane) {
      const Result result = Operation(modifiers, inputs[Index][lane]...);
      if constexpr (std::is_same_v<Result, Word>) {
        first[lane] = result;
      } else {
        for (std::size_t index = 0; index < results; ++index) (*to[index])[lane] = result[index];
      }
    }
  }
};

template <auto Operation, class Over = OverLanes<Operation>>
inline constexpr Loop each{Over::sources, Over::results, &Over::run};

/// For the common operations. They have no branches, so that their loops become vector code.
template <auto Operation, class Over = OverLanes<Operation>>
inline constexpr Loop vectorised{Over::sources, Over::results, &Over::run_inlined,
                                 &Over::run_with_avx2};

template <auto Operation>
struct OverParts;

template <class... Sources, Word (*Operation)(Modifiers, Sources...)>
struct OverParts<Operation> {
  static Word run(Modifiers modifiers, Sources... sources) {
    const Type& type = modifiers.type();
    Word result = 0;
    for (int index = 0; index < type.parts; ++index) {
      result |= (Operation(modifiers, type.part(sources, index)...) & type.mask)
                << (index * type.bits);
    }
    return result;
  }
};

/// Applies the operation to both halves of a pair such as `f16x2`, or to a single float.
template <auto Operation>
inline constexpr Loop each_part = each<&OverParts<Operation>::run>;

/// What a product gives once `contract` has marked it `with_factors`.
template <auto Multiply>
Triple and_factors(Modifiers modifiers, Word a, Word b) {
  return {Multiply(modifiers, a, b), a, b};
}

/// 1 or 0.
[[nodiscard]] constexpr Word truth(bool condition) { return condition ? 1 : 0; }

/// A shift count or a bit position, which is a `u32` whatever the instruction's type.
[[nodiscard]] constexpr Word as_u32(Word value) { return value & low_bits(32); }

/// 1 if the instruction's comparison holds between two ranks.
[[nodiscard]] constexpr Word holds(Modifiers modifiers, Signed a, Signed b) {
  return (truth(a < b) & modifiers.bit(Flag::Less)) | (truth(a == b) & modifiers.bit(Flag::Equal)) |
         (truth(a > b) & modifiers.bit(Flag::Greater));
}

/// Applies `.and`, `.or` or `.xor` to two predicates.
[[nodiscard]] constexpr Word combined(Modifiers modifiers, Word p, Word q) {
  return (p & q & (1 ^ modifiers.bit(Flag::Xor))) | ((p ^ q) & (1 ^ modifiers.bit(Flag::And)));
}

}  // namespace gridlens::calculate
