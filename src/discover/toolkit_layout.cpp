#include "discover/toolkit_layout.hpp"

#include "discover/cuda_files.hpp"
#include "discover/nvcc_profile.hpp"
#include "discover/places/places.hpp"
#include "discover/windows/layout.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

/// Those that exist, each once, spelled without links.
std::vector<Path> existing(Machine& machine, const std::vector<Path>& folders) {
  std::vector<Path> found;
  for (const Path& folder : folders) {
    if (machine.is_folder(folder)) add_once(found, machine.real(folder));
  }
  return found;
}

Layout layout_of(Machine& machine, const Toolkit& toolkit) {
  const Path& root = toolkit.root;
  if (toolkit.nvcc.parent_path().parent_path().filename() == "nvidia-cuda-toolkit") return Layout::debian;
  if (machine.is_folder(root / "conda-meta")) return Layout::conda;
  if (root.parent_path().filename() == "nvidia" && root.filename().string().starts_with("cu1")) return Layout::wheels;
  if (!hpc_sdk_math_libraries(machine, root).empty()) return Layout::hpc_sdk;
  if (contains(root.filename().string(), "-cuda_nvcc-")) return Layout::nix;
  if (machine.is_file(root / "include/cuda/cuda_runtime.h")) return Layout::fedora;
  return machine.is_folder(root / "nvvm") ? Layout::nvidia : Layout::other;
}

bool is_classic(Machine& machine, const Toolkit& toolkit, const NvccProfile& profile) {
  const Path& root = toolkit.root;
  const auto in_profile = [&](const Path& folder) {
    return std::ranges::any_of(profile.library_dirs,
                               [&](const Path& named) { return machine.same_file(named, folder); });
  };
  return toolkit.layout == Layout::nvidia && is_plain_word(root.string()) && !toolkit.include_dirs.empty() &&
         machine.same_file(root / "include", toolkit.include_dirs[0]) && machine.is_file(root / "lib64/libcudart.so") &&
         in_profile(root / "lib64");
}

}  // namespace

void map_layout(Machine& machine, Toolkit& toolkit) {
  if constexpr (k_on_windows) return windows::map_layout(machine, toolkit);
  const Path here = toolkit.nvcc.parent_path();
  Path& root = toolkit.root = here.parent_path();
  const Path target = target_folder(machine, root);
  const NvccProfile profile =
      parse_nvcc_profile(machine.read(here / "nvcc.profile", 1 << 16).value_or(""), here, target);
  if (root.filename() == "nvidia-cuda-toolkit") root = root.parent_path().parent_path();
  toolkit.layout = layout_of(machine, toolkit);
  toolkit.profile_flags = profile.flag_lines;

  std::vector<Path> tools = {here, root / "bin"};
  std::vector<Path> headers = profile.include_dirs;
  std::vector<Path> libraries = profile.library_dirs;
  std::vector<Path> prefixes = nix_companions(machine, root, toolkit.version.release());
  // conda keeps CUDA 12 apart under targets/. Only where a profile leads nowhere do the prefix's own folders count.
  if (toolkit.layout != Layout::conda || target.empty()) prefixes.insert(prefixes.begin(), root);
  if (const Path math = hpc_sdk_math_libraries(machine, root); !math.empty()) prefixes.push_back(math);
  prefixes.push_back(root / "extras/CUPTI");
  for (const Path& prefix : prefixes) {
    tools.push_back(prefix / "bin");
    if (toolkit.layout != Layout::fedora) headers.push_back(prefix / "include");
    for (const Path& folder : {prefix / "lib" / multiarch_name(), prefix / "lib64", prefix / "lib"}) {
      if (!machine.is_folder(folder)) continue;
      append(libraries, {folder / "stubs", folder});
      break;
    }
  }
  if (toolkit.layout == Layout::fedora) headers.push_back(root / "include/cuda");

  std::erase_if(headers, [](const Path& folder) { return folder.filename() == "cccl"; });
  toolkit.tool_dirs = existing(machine, tools);
  toolkit.include_dirs = existing(machine, headers);
  for (const Path& folder : existing(machine, libraries)) {
    if (folder.filename() != "stubs") {
      toolkit.library_dirs.push_back(folder);
    } else if (toolkit.stubs_dir.empty()) {
      toolkit.stubs_dir = folder;
    }
  }
  for (const Path& folder : toolkit.library_dirs) {
    const std::vector<Path> files = shared_libraries(machine, folder, "cudart");
    if (!toolkit.cudart.empty() || files.empty()) continue;
    const std::string own = formatted("libcudart.so.{}", toolkit.version.major());
    const auto found =
        std::ranges::find_if(files, [&](const Path& f) { return f.filename().string().starts_with(own); });
    toolkit.cudart = found == files.end() ? files.back() : *found;
  }

  std::vector<Path> nvvm_tools = profile.tool_dirs;
  std::vector<Path> libdevice = {profile.libdevice_dir};
  for (const Path& prefix : prefixes) {
    append(nvvm_tools, {prefix / "nvvm/bin", prefix / "bin"});
    libdevice.push_back(prefix / "nvvm/libdevice");
  }
  toolkit.cicc = machine.first_in(existing(machine, nvvm_tools), "cicc");
  if (const auto found = existing(machine, libdevice); !found.empty()) toolkit.libdevice_dir = found.front();
  toolkit.is_classic = is_classic(machine, toolkit, profile);
}

}  // namespace cudapick
