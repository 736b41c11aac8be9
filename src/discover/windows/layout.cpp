#include "discover/windows/layout.hpp"

#include "machine/typed_path.hpp"

namespace cudapick::windows {
namespace {

const Pattern& release_name() {
  static const Pattern k_release(R"(\d+\.\d+)");
  return k_release;
}

std::vector<Path> existing(Machine& machine, const Path& root, const Strings& names) {
  std::vector<Path> found;
  for (const std::string& name : names) {
    if (machine.is_folder(root / name)) found.push_back(tidy_path(root / name));
  }
  return found;
}

/// `12.9`, or nothing for a library that is not kept by release.
std::string release_folder(const Path& import_library) {
  Path folder = import_library.parent_path();
  if (lowercase(folder.filename().string()) == "x64") folder = folder.parent_path();
  const bool is_in_lib = lowercase(folder.parent_path().filename().string()) == "lib";
  return is_in_lib && release_name().matches(folder.filename().string()) ? folder.filename().string() : "";
}

}  // namespace

void map_layout(Machine& machine, Toolkit& toolkit) {
  const Path& root = toolkit.root = toolkit.nvcc.parent_path().parent_path();
  toolkit.layout = Layout::nvidia;
  if (machine.is_folder(root.parent_path() / "conda-meta")) toolkit.layout = Layout::conda;
  if (root.parent_path().filename() == "nvidia" && root.filename().string().starts_with("cu1"))
    toolkit.layout = Layout::wheels;
  toolkit.tool_dirs = existing(machine, root, {"bin", "bin/x64", "bin/x86_64", "extras/CUPTI/lib64"});
  toolkit.include_dirs = existing(machine, root, {"include", "include/targets/x64", "extras/CUPTI/include"});
  toolkit.library_dirs = existing(machine, root, {"lib/x64", "lib", "extras/CUPTI/lib64"});
  toolkit.cudart = machine.first_in(toolkit.library_dirs, "cudart.lib");
  toolkit.cicc = machine.first_in(existing(machine, root, {"nvvm/bin", "bin"}), "cicc.exe");
  toolkit.libdevice_dir = root / "nvvm\\libdevice";
  toolkit.is_classic = toolkit.layout == Layout::nvidia;
  // NVIDIA's archives, merged by hand, have the second.
  for (const Path& folder : existing(
           machine, root,
           {"extras/visual_studio_integration/MSBuildExtensions", "visual_studio_integration/MSBuildExtensions"})) {
    const bool has_props = machine.is_file(folder / formatted("CUDA {}.props", toolkit.version.release()));
    if (has_props && toolkit.msbuild_dir.empty()) toolkit.msbuild_dir = folder;
  }
}

std::vector<Path> library_folders(Machine& machine, const Path& prefix, const char* kind) {
  std::vector<Path> folders;
  std::vector<Path> parents = {prefix / kind};
  append(parents, machine.children(prefix / kind, release_name()));
  for (const Path& parent : parents) append(folders, existing(machine, parent, {"x64", "."}));
  return folders;
}

bool belongs_with(const Path& headers, const Path& import_library) {
  const std::string release = release_folder(import_library);
  return release.empty() || headers.filename() == release;
}

Path dll_for(Machine& machine, const Path& import_library) {
  const Pattern name(formatted(R"((?i){}(64_\d+)?\.dll)", Pattern::escaped(import_library.stem().string())));
  const Path own_folder = import_library.parent_path();
  const Path bin = without_subfolder(own_folder) / "bin" / release_folder(import_library);
  for (const Path& folder : {bin / "x64", bin, own_folder}) {
    if (const auto found = machine.children(folder, name); !found.empty()) return found.back();
  }
  return {};
}

}  // namespace cudapick::windows
