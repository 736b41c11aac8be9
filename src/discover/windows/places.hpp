#pragma once

#include "discover/places/places.hpp"
#include "machine/windows/dll_search.hpp"

namespace cudapick::windows {

Places find_places(Machine& machine, Reach reach);

/// Notes that a result holds only until Windows starts again, or NVIDIA's driver gains or loses a GPU.
void watch_gpus(Machine& machine);

}  // namespace cudapick::windows
