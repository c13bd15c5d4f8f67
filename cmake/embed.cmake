# Writes OUTPUT, a source file that holds each of FILES under its path relative to ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} text)
  string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/base/embedded.h\"

#include <array>

std::span<const gridlens::EmbeddedFile> gridlens::embedded_files() {
  static constexpr auto files = std::to_array<EmbeddedFile>({
${entries}  });
  return files;
}
")
