#include "core/source/outline.h"

#include <algorithm>

#include "core/gpu/compiler.h"

namespace gridlens::source {

const Declaration* Outline::declaration_at(std::size_t place) const {
  const auto found = std::ranges::upper_bound(declarations, place, {}, &Declaration::end);
  return found != declarations.end() && found->covers(place) ? &*found : nullptr;
}

Outline outline_of(Program program) {
  Preprocessed seen = preprocess(program);
  std::vector<Declaration> declarations = declarations_of(seen.tokens);
  return {std::move(program), std::move(seen.tokens), std::move(seen.directives),
          std::move(declarations)};
}

Program program_of(const Kernel& kernel) {
  Program program{.files = kernel.headers, .defines = kernel.defines};
  program.files.emplace(program.files.begin(), kernel.path, kernel.source);
  return program;
}

Program program_of(const CompileJob& job) {
  Program program{.files = job.headers, .defines = job.defines, .capability = job.capability};
  program.files.emplace(program.files.begin(), job.path.empty() ? "kernel.cu" : job.path,
                        job.source);
  return program;
}

}  // namespace gridlens::source
