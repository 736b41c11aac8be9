#include "builds/spelled_folders.hpp"

#include <set>

#include "handover/view.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

std::vector<Path> files_with_flags(const Path& folder) {
  std::vector<Path> files = {folder / "build.ninja"};
  if (file_status(files[0]).type == FileType::file) return files;
  for (const Path target : lines_of(read_file(folder / "CMakeFiles/TargetDirectories.txt").value_or("")))
    append(files, {target / "flags.make", target / "link.txt"});
  return files;
}

}  // namespace

OverridingFlags flags_over_spelled_folders(Machine& machine, const Toolchain& toolchain, const Path& folder) {
  // Only the default places: a project that names any other toolkit may mean that one, and the audit judges it.
  static const Pattern k_folder_flag(R"( (-I|-isystem ?|-L)((?:/usr/local|/opt)/cuda/[^\s"']+))");
  const Path& view = toolchain.handover.view;
  if (k_on_windows || view.empty()) return {};
  std::set<std::string> header_dirs;
  std::set<std::string> library_dirs;
  for (const Path& file : files_with_flags(folder)) {
    for (const Strings& flag : k_folder_flag.find_all(read_file(file, 256 << 20).value_or("")))
      (flag[0] == "-L" ? library_dirs : header_dirs).insert(flag[1]);
  }
  const ForeignFolders foreign(machine, toolchain);
  const auto is_foreign = [&](const Path& named, const char* telling_file) {
    return machine.is_file(named / telling_file) && !lies_under(named, view) &&
           foreign.lies_in_other_toolkit(tidy_path(named));
  };
  OverridingFlags flags;
  for (const std::string& named : header_dirs) {
    if (is_foreign(named, "cuda_runtime_api.h")) append(flags.compile, headers_over(view, named));
  }
  if (std::ranges::any_of(library_dirs, [&](const std::string& named) { return is_foreign(named, "libcudart.so"); })) {
    flags.link = libraries_first(view);
  }
  return flags;
}

}  // namespace cudapick
