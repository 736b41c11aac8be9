#pragma once

#include "catalog/mechanisms.hpp"
#include "machine/machine.hpp"
#include "model/trial_result.hpp"

namespace cudapick {

using Progress = std::function<void(const std::string&)>;

/// Hands a toolchain over and tries it, with repaired headers if only those make it pass. Passes are remembered.
TrialResult prove(Machine& machine, Toolchain& toolchain, const MechanismKinds& disabled, const Progress& progress);

}  // namespace cudapick
