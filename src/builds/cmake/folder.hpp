#pragma once

#include "builds/build_tool.hpp"
#include "builds/cmake/arguments.hpp"

namespace cudapick {

struct CMakeFolder {
  Path folder;
  /// Empty when the folder has not been configured.
  CMakeValues cache;
  /// Absent until CUDA has been enabled or looked for.
  std::optional<FolderToolchain> toolchain;
};

CMakeFolder read_cmake_folder(const Path& folder);

/// A line for each cache entry that names another nvcc, runtime or requested library than the toolchain's.
Strings mixed_cache_entries(Machine& machine, const CMakeFolder& folder, const Toolchain& toolchain);

}  // namespace cudapick
