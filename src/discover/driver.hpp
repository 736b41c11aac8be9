#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// The NVIDIA driver and its visible GPUs. Having none is normal.
std::optional<Driver> find_driver(Machine& machine);

/// For the child process that `find_driver` starts: loads the driver and reports on it, without making a context.
std::string ask_loaded_driver(const Path& library);

}  // namespace cudapick
