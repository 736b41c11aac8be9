#pragma once

#include "machine/machine.hpp"

// A shell that was opened before an install, or as another account, lacks the variables that Windows has saved.
namespace cudapick::windows {

/// The value that a new shell would get: the user's, else the machine's.
std::string saved_variable(Machine& machine, const std::string& name);

/// NVIDIA's installer points CUDA_PATH at whatever it installed last, so that value is no choice of the user's.
bool is_installers_nvcc(Machine& machine, const Path& nvcc);

/// The root variables that are saved, and that this shell lacks.
Strings missed_variables(Machine& machine);
std::vector<Finding> stale_shell_notes(Machine& machine);

}  // namespace cudapick::windows
