#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

struct ListText {
  std::vector<std::string> items;
  std::string reading;  ///< Set where commas could be separators or thousands marks.
};

/// Cuts a shape, a grid or strides into one formula per axis. It takes `1080x1920`, `1080, 1920`,
/// `(5000,)`, `torch.Size([8, 3])`, `dim3(32, 8)` and the like.
[[nodiscard]] ListText split_list(std::string_view text);

}  // namespace gridlens
