#include "core/source/starting_launch.h"

#include "core/source/kernels.h"

namespace gridlens {

Result<Document> with_starting_launch(Document document, const Gpu& /*gpu*/, Compiler& /*compiler*/,
                                      const std::stop_token& /*stop*/) {
  if (!document.kernel || !has_own_kernel(document)) return document;
  const std::vector<DeclaredKernel> kernels = kernels_in(*document.kernel);
  std::string& entry = document.launches.front().entry;
  if (!given(entry) && !kernels.empty()) entry = kernels.front().name;
  return document;
}

}  // namespace gridlens
