#pragma once

#include "machine/machine.hpp"

namespace cudapick::windows {

/// The variables with which Python calls `os.add_dll_directory` for these folders as it starts. None for no folders.
std::vector<VariableChange> add_dll_directories(Machine& machine, const std::vector<Path>& folders);

}  // namespace cudapick::windows
