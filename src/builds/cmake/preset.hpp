#pragma once

#include "builds/build_tool.hpp"
#include "builds/cmake/arguments.hpp"

namespace cudapick {

/// Asks CMake itself, without configuring, what a preset's build folder and variables are.
void expand_preset(Machine& machine, const BuildTool& tool, CMakeArguments& parsed);

}  // namespace cudapick
