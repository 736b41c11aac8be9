#pragma once

#include "handover/steering.hpp"
#include "steer/command_line.hpp"

// Giving a command the chosen toolkit's folders in place of the default one's.
namespace cudapick {

/// What a path in a default root stands for. Any other path, and one that the chosen toolkit has no use for, stays.
std::string chosen_path(Platform& platform, const Steering& steering, const std::string& path);

/// Exchanges the paths in one argument's value, which may be a list.
void steer_paths_in(Platform& platform, const Steering& steering, CommandLine& command, const Argument& argument);

/// For nvcc or a compiler.
void steer_headers(Machine& machine, const Steering& steering, CommandLine& command);

/// The same for CPATH and its like, which a Makefile may export, or which come back in a plain shell.
std::vector<VariableChange> steer_header_variables(Machine& machine, const Steering& steering, Dialect dialect,
                                                   const Environment& environment);

}  // namespace cudapick
