#pragma once

#include "discover/discover.hpp"

namespace cudapick {

/// A prefix in which a toolkit, a compiler or a library may be installed.
struct Place {
  Path prefix;
  Origin origin;
  /// Prefixes that hold the rest of the same package.
  std::vector<Path> companions;
};

using Places = std::vector<Place>;

Places find_places(Machine& machine, Reach reach);

inline Place other_place(Path prefix, std::string source) {
  return {std::move(prefix), {Rank::other, 0, std::move(source)}};
}

inline Place place_in_folder(Path prefix, const Path& folder) {
  return {std::move(prefix), {Rank::other, 0, folder.string(), Via::folder}};
}

/// Adds the folder of each of NVIDIA's wheels in a folder of Python packages.
void add_wheels(Machine& machine, const Path& packages, const Origin& origin, Places& places);
/// Adds a Python prefix, and the folder of each NVIDIA wheel in it.
void add_python_prefix(Machine& machine, const Place& place, Places& places);

void add_active_environments(Machine& machine, Places& places);
/// The wheels of the environment that `--python` or the command names, which counts as active.
void add_named_python(Machine& machine, const Needs& needs, Places& places);
void add_system_places(Machine& machine, Places& places);

// One source each, used only when everything is looked for.
void add_installed_places(Machine& machine, Places& places);
void add_unpacked_places(Machine& machine, Places& places);
void add_compiler_suites(Machine& machine, Places& places);
void add_conda_environments(Machine& machine, Places& places);
void add_other_pythons(Machine& machine, Places& places);
void add_hpc_sdks(Machine& machine, Places& places);
void add_spack_packages(Machine& machine, Places& places);
void add_nix_packages(Machine& machine, Places& places);
void add_environment_modules(Machine& machine, Places& places);

/// The store paths that complete a Nix `cuda_nvcc`; none for any other prefix.
std::vector<Path> nix_companions(Machine& machine, const Path& prefix, const Version& release);
/// The `math_libs` folder that goes with an HPC SDK's toolkit; empty for any other root.
Path hpc_sdk_math_libraries(Machine& machine, const Path& root);
/// Where a separate library would lie, if this toolkit is an HPC SDK's.
std::vector<Path> hpc_sdk_library_prefixes(const Path& root, const std::string& library);

}  // namespace cudapick
