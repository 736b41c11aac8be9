#pragma once

#include "discover/places/places.hpp"

namespace cudapick::windows {

Places find_places(Machine& machine, Reach reach);

/// The folder that a variable such as PROGRAMFILES names, or its usual place in a shell that lacks it.
Path system_folder(Machine& machine, const std::string& variable, const char* usual_name);

/// Notes that a result holds only until Windows starts again, or NVIDIA's driver gains or loses a GPU.
void watch_gpus(Machine& machine);

}  // namespace cudapick::windows
