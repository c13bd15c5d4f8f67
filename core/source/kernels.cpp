#include "core/source/kernels.h"

#include "core/base/text.h"
#include "core/source/entries.h"
#include "core/source/ptx_entries.h"

namespace gridlens {

bool is_ptx(const Kernel& kernel) {
  if (lowered(kernel.path).ends_with(".ptx")) return true;
  // Comments aside, PTX starts with its version.
  constexpr std::size_t longest_preamble = 8192;
  const auto tokens = source::lex(std::string_view(kernel.source).substr(0, longest_preamble));
  return tokens.size() > 1 && tokens[0] == "." && tokens[1] == "version";
}

std::vector<DeclaredKernel> kernels_in(const Kernel& kernel) {
  if (!is_ptx(kernel))
    return source::declared_kernels(source::outline_of(source::program_of(kernel)));
  const auto module = ptx::parse(kernel.source);
  return module ? source::declared_kernels(*module) : std::vector<DeclaredKernel>{};
}

}  // namespace gridlens
