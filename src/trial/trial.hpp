#pragma once

#include "machine/machine.hpp"
#include "model/trial_result.hpp"

namespace cudapick {

/// Compiles, links and starts a program under the toolchain's hand-over, and checks what went into it.
TrialResult run_trial(Machine& machine, const Toolchain& toolchain, bool has_run_paths);

}  // namespace cudapick
