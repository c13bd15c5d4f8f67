#include "core/launch/deal.h"

#include <fmt/format.h>

namespace gridlens {

std::string times(std::string_view name, Count factor) {
  return factor == 1 ? std::string(name) : fmt::format("{}*{}", name, factor);
}

std::string Deal::formula(std::string_view thread, std::string_view item) const {
  if (items == 1) return std::string(thread);
  if (run == items) return fmt::format("{} + {}", times(thread, run), item);
  if (run == 1) return fmt::format("{} + {}", times(item, threads), thread);
  return fmt::format("{0}/{1}*{2} + {3}*{1} + {0}%{1}", item, run, threads * run, thread);
}

}  // namespace gridlens
