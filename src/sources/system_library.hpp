#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Makes the conda-forge GCC in a prefix of cudapick's build against the system's C library, as the distribution's own
/// would. With the one that it brings it sees nothing in /usr/include, and CMake, which passes a host compiler's
/// library folders on, breaks every link by the project's compiler. It keeps its own where the system's does not build
/// with it.
void adopt_system_library(Machine& machine, const Path& prefix);

}  // namespace cudapick
