#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Why programs get no GPU, when something says that they should. Without a machine, only the status is judged.
std::optional<Finding> driver_fault(Machine* machine, const std::optional<Driver>& driver);

/// A copy of the driver's library that starts, other than the one that programs get; empty when there is none.
Path working_driver_behind(Machine& machine, const std::vector<Path>& library_path);

}  // namespace cudapick
