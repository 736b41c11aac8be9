#include "audit/cuda_sources.hpp"

namespace cudapick {

std::set<std::string> cuda_source_names(const BinaryReport& binary) {
  // nvcc's temporary files are named after their sources, and the symbol table keeps those names.
  static const Pattern k_temporary(R"(tmpxft_[0-9a-f_]+-\d+_([^\0/]+?)(?:\.compute_\w+)?\.cudafe1\.cpp\0)");
  const auto table = std::ranges::find(binary.elf.sections, ".strtab", &ElfSection::name);
  std::set<std::string> names;
  if (table == binary.elf.sections.end()) return names;
  scan_file(binary.file, table->offset, table->size, [&](std::string_view symbols) {
    for (const Strings& found : k_temporary.find_all(symbols)) names.insert(found[0] + ".cu");
    return false;
  });
  return names;
}

}  // namespace cudapick
