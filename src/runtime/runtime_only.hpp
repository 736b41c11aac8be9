#pragma once

#include "machine/machine.hpp"

// Parts that were installed for running programs, and were never meant to build them.
namespace cudapick {

/// Without a machine, as for a snapshot, only wheels are known to be so.
bool is_runtime_only(Machine* machine, const Toolkit& toolkit);
bool is_runtime_only(const Library& library);

}  // namespace cudapick
