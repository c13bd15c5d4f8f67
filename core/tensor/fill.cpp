#include "core/tensor/fill.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/tensor/element_value.h"
#include "core/tensor/npy.h"

namespace gridlens {
namespace {

class RepeatedContents final : public Contents {
 public:
  explicit RepeatedContents(std::string pattern) : pattern_(std::move(pattern)) {}

  void read(Count offset, std::span<std::byte> into) const override {
    if (pattern_.empty()) {
      std::ranges::fill(into, std::byte{});
      return;
    }
    std::size_t at = offset % pattern_.size();
    for (std::byte& byte : into) {
      byte = static_cast<std::byte>(pattern_[at]);
      at = at + 1 == pattern_.size() ? 0 : at + 1;
    }
  }

 private:
  std::string pattern_;
};

/// `BitsAt` gives a component's bits from its index.
template <class BitsAt>
class ComputedContents final : public Contents {
 public:
  ComputedContents(int bytes, BitsAt bits_at) : bytes_(bytes), bits_at_(std::move(bits_at)) {}

  void read(Count offset, std::span<std::byte> into) const override {
    Count index = offset >> std::countr_zero(bytes_);
    for (std::size_t skipped = offset & (bytes_ - 1); !into.empty(); skipped = 0) {
      const std::uint64_t bits = bits_at_(index++) >> (8 * skipped);
      const std::size_t count = std::min(bytes_ - skipped, into.size());
      // A copy of a size that the compiler knows is one instruction.
      if (count == 4) {
        std::memcpy(into.data(), &bits, 4);
      } else {
        std::memcpy(into.data(), &bits, count);
      }
      into = into.subspan(count);
    }
  }

 private:
  std::size_t bytes_;
  BitsAt bits_at_;
};

template <class BitsAt>
SharedContents computed_contents(const NumberFormat& format, BitsAt bits_at) {
  return std::make_shared<ComputedContents<BitsAt>>(format.bytes, std::move(bits_at));
}

/// The high half of SplitMix64's finaliser, as in `resources/kernels/support.cu`.
std::uint32_t random_word(std::uint64_t index, std::uint64_t seed) {
  std::uint64_t x = index + (seed + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return static_cast<std::uint32_t>((x ^ (x >> 31)) >> 32);
}

SharedContents random_contents(const NumberFormat& format, Count seed, Count below) {
  if (below == 0 && format.integral()) below = 101;
  if (below > 0) {
    return computed_contents(
        format, [=](Count index) { return format.whole_bits(random_word(index, seed) % below); });
  }
  std::array<std::uint64_t, 255> values{};
  for (int i = 0; i < std::ssize(values); ++i) values.at(i) = format.float_bits((i - 127) / 128.0);
  return computed_contents(
      format, [=](Count index) { return values[random_word(index, seed) % values.size()]; });
}

}  // namespace

Result<SharedContents> contents_of(const BufferFill& fill, const ElementType& type) {
  const NumberFormat format = format_of(type);
  switch (fill.kind) {
    case BufferFill::Kind::Iota:
      return computed_contents(format, [=](Count index) { return format.whole_bits(index); });
    case BufferFill::Kind::Random:
      return random_contents(format, fill.seed, fill.below);
    case BufferFill::Kind::File:
      return read_npy(fill.path);
    case BufferFill::Kind::Constant:
      break;
  }
  return std::make_shared<RepeatedContents>(fill.element);
}

}  // namespace gridlens
