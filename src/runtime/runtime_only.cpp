#include "runtime/runtime_only.hpp"

#include "catalog/libraries.hpp"
#include "discover/cuda_files.hpp"

namespace cudapick {

bool is_runtime_only(Machine* machine, const Toolkit& toolkit) {
  if (!toolkit.nvcc.empty()) return false;
  if (toolkit.layout == Layout::wheels) return true;
  if (machine == nullptr || machine->exists(toolkit.root / "bin/ptxas") || machine->exists(toolkit.root / "nvvm/bin"))
    return false;
  const std::vector<Path> folders = {toolkit.root / "lib64",
                                     toolkit.root / target_folder(*machine, toolkit.root) / "lib"};
  return std::ranges::any_of(folders,
                             [&](const Path& folder) { return !shared_libraries(*machine, folder, "cudart").empty(); });
}

bool is_runtime_only(const Library& library) {
  return !library.file.empty() &&
         mapped(library.defects, &Defect::missing_file) == Strings{library_kind(library.name).headers[0]};
}

}  // namespace cudapick
