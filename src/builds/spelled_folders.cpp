#include "builds/spelled_folders.hpp"

#include <set>

#include "catalog/layouts.hpp"
#include "handover/view.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

std::vector<Path> files_with_flags(const Path& folder) {
  std::vector<Path> files = {folder / "build.ninja"};
  if (file_status(files[0]).type == FileType::file) return files;
  for (const Path target : lines_of(read_file(folder / "CMakeFiles/TargetDirectories.txt").value_or("")))
    files.push_back(target / "flags.make");
  return files;
}

}  // namespace

Strings flags_over_spelled_folders(Machine& machine, const Toolchain& toolchain, const Path& folder) {
  // Only the default places: a project that names any other toolkit may mean that one.
  static const Pattern k_folder_flag(
      formatted(R"( (?:-I|-isystem ?)((?:{})/[^\s"']+))", joined(texts_of(default_roots()), "|")));
  const Path& view = toolchain.handover.view;
  if (k_on_windows || view.empty()) return {};
  std::set<Path> named;
  for (const Path& file : files_with_flags(folder)) {
    for (const Strings& flag : k_folder_flag.find_all(read_file(file, 256 << 20).value_or(""))) named.insert(flag[0]);
  }
  const ForeignFolders foreign(machine, toolchain);
  Strings flags;
  for (const Path& headers : named) {
    if (machine.is_file(headers / "cuda_runtime_api.h") && foreign.lies_in_other_toolkit(tidy_path(headers)))
      append(flags, headers_over(view, headers));
  }
  return flags;
}

}  // namespace cudapick
