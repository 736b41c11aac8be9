#pragma once

#include "handover/handover.hpp"
#include "handover/variables.hpp"

// The part of a hand-over that makes Clang compile the CUDA files.
namespace cudapick {

/// What gives Clang the toolkit at `root`, and the standard library that was proved.
Strings clang_cuda_flags(const Toolchain& toolchain, const Path& root);
Strings clang_architecture_flags(const std::vector<Architecture>& architectures);

/// Plans launchers that add those flags to Clang's CUDA compiles and to nothing else, and puts them on PATH.
/// They start those compiles through `lead`. Returns the one that stands for the chosen Clang.
Path plan_clang_launchers(Machine& machine, const Toolchain& toolchain, Strings lead, HandoverPlan& plan,
                          VariableEdits& edits);

/// Corrects CUDACXX where it, or the toolchain, means another compiler than nvcc.
void set_cuda_compiler_variable(Machine& machine, const Toolchain& toolchain, const Handover& handover,
                                VariableEdits& edits);

}  // namespace cudapick
