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

Path dll_in(Machine& machine, const std::vector<Path>& folders, const std::string& link_name) {
  for (const Path& folder : folders) {
    const auto found = filtered(machine.children(folder), [&](const Path& file) {
      return lowercase(link_name_of_dll(file)) == lowercase(link_name);
    });
    if (!found.empty()) return found.back();
  }
  return {};
}

std::vector<Path> dll_folders(const Path& bin) { return {bin / "x64", bin / "x86_64", tidy_path(bin)}; }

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
  for (const Path& parent : parents) append(folders, existing(machine, parent, {"x64", "x86_64", "."}));
  return folders;
}

std::vector<Path> linkable_files(Machine& machine, const Path& folder, const std::string& name) {
  const Pattern import_library(formatted(R"((?i){}\.lib)", name));
  if (auto found = machine.children(folder, import_library); !found.empty() || folder.filename() != "lib") return found;
  const Path root = folder.parent_path();
  for (const Path& other : library_folders(machine, root, "lib")) {
    if (!machine.children(other, import_library).empty()) return {};
  }
  const Path dll = machine.is_folder(root / "include") ? dll_in(machine, dll_folders(root / "bin"), name) : Path();
  return dll.empty() ? std::vector<Path>() : std::vector{dll};
}

std::string link_name_of_dll(const Path& file) {
  static const Pattern k_dll(R"((?i)^([\w-]+?)(?:64_[\d_.]+)?\.dll$)");
  return k_dll.first_group(file.filename().string());
}

bool needs_conforming_preprocessor(Machine& machine, const Toolkit& toolkit) {
  return std::ranges::any_of(toolkit.include_dirs, [&](const Path& folder) {
    return contains(machine.read(folder / "cccl/cuda/std/__cccl/preprocessor.h", 1 << 13).value_or(""),
                    "/Zc:preprocessor");
  });
}

bool belongs_with(const Path& headers, const Path& import_library) {
  const std::string release = release_folder(import_library);
  return release.empty() || headers.filename() == release;
}

Path dll_for(Machine& machine, const Path& import_library) {
  if (!link_name_of_dll(import_library).empty()) return import_library;
  const Path own_folder = import_library.parent_path();
  std::vector<Path> folders = dll_folders(without_subfolder(own_folder) / "bin" / release_folder(import_library));
  folders.push_back(own_folder);
  return dll_in(machine, folders, import_library.stem().string());
}

}  // namespace cudapick::windows
