#pragma once

#include "handover/variables.hpp"

// What tells a project that `--target` has made it a cross build. One that is a cross build by itself gets none of it.
namespace cudapick {

std::vector<CMakeVariable> cross_cmake_variables(Machine& machine, const Toolchain& toolchain);
/// What Meson's cross file holds beside the CUDA compiler: further lines of `[binaries]`, and then the machine.
std::string cross_meson_lines(Machine& machine, const Toolchain& toolchain);
void set_cross_variables(Machine& machine, const Toolchain& toolchain, VariableEdits& edits);

}  // namespace cudapick
