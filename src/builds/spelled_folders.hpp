#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Compile flags for a project that spells out the default toolkit's headers, so that it builds rightly in a plain
/// shell. Read from the files that CMake or Meson generated in `folder`, since no other project may be shown those
/// folders.
Strings flags_over_spelled_folders(Machine& machine, const Toolchain& toolchain, const Path& folder);

}  // namespace cudapick
