#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/checked.h"

namespace gridlens {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lowered(std::string_view text);
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string replaced(std::string text, std::string_view from, std::string_view to);

/// The user's text in quotes, cut short if it would drown the message around it.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// "a, b and c", with `conjunction` before the last item.
[[nodiscard]] std::string listed(std::span<const std::string> items, std::string_view conjunction);

/// Up to `most` of the candidates, those spelt most like `word` first.
[[nodiscard]] std::vector<std::string> nearest(std::string_view word,
                                               std::vector<std::string> candidates,
                                               std::size_t most);

/// "1,504,500"
[[nodiscard]] std::string grouped(Count value);
/// "1 block", "5,922 blocks"
[[nodiscard]] std::string counted(Count count, std::string_view noun);
/// "1080 × 1920" or "1080, 1920"
[[nodiscard]] std::string joined(std::span<const Count> values, std::string_view separator);
/// "5.74 MiB"
[[nodiscard]] std::string bytes_text(Count bytes);
/// "0.8%". Only an exact 0 or 1 reads as "0%" or "100%".
[[nodiscard]] std::string percent(double fraction);
/// "12.4 µs", "3.05 ms"
[[nodiscard]] std::string duration_text(double microseconds);
/// Three digits or two decimals, and never an exponent: "0.03", "7.67", "1,250".
[[nodiscard]] std::string rounded(double value);

}  // namespace gridlens
