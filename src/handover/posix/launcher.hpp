#pragma once

#include "handover/handover.hpp"
#include "handover/steering.hpp"
#include "handover/survey.hpp"

namespace cudapick {

/// Where the data folder has a copy of this program, so that launchers outlive it.
Path program_copy(Machine& machine);
void keep_program_copy(Machine& machine, const Path& copy);

/// The view's bin/nvcc.
std::string launcher_script(const Toolchain& toolchain, const Path& program, const Path& steering_file);
/// The same with nothing carried.
std::string bare_launcher_script(const Path& nvcc);

/// `handover` has its root, nvcc and view.
Steering plan_steering(Machine& machine, const Toolchain& toolchain, const Handover& handover, const Survey& survey,
                       const MechanismKinds& disabled);

}  // namespace cudapick
