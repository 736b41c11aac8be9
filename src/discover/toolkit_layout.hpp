#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Fills in where a toolkit keeps its files, given its nvcc and version.
void map_layout(Machine& machine, Toolkit& toolkit);

}  // namespace cudapick
