#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"

namespace cudapick {

enum class Purpose {
  running,
  /// The programs of a build have a toolchain's libraries, so only a Python command is given the environment's.
  building,
};

/// The changes to its variables with which a command gets the CUDA libraries that it was built for, each with its
/// reason among the mechanisms. There are none when all is well. The command's first word is the program's path.
Handover plan_start(Machine& machine, const Needs& needs, const Command& command, Purpose purpose);

Environment started(Environment environment, const Handover& plan);

}  // namespace cudapick
