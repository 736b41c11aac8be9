#pragma once

#include "os/process.hpp"

namespace cudapick {

/// `run_captured`'s work: the program gets a process group of its own, which ends with it or with this process.
ProcessResult run_in_own_group(const Command& command);

}  // namespace cudapick
