#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Flags that put the toolchain's folders ahead of another toolkit's.
struct OverridingFlags {
  Strings compile;
  Strings link;
};

/// For a project that spells out the default toolkit's folders, such as /usr/local/cuda/include. Read from the files
/// that CMake or Meson generated in `folder`, since no other project may be shown those folders.
OverridingFlags flags_over_spelled_folders(Machine& machine, const Toolchain& toolchain, const Path& folder);

}  // namespace cudapick
