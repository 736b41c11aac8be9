#pragma once

#include "builds/cmake/arguments.hpp"
#include "cudapick/toolchain.hpp"

// The CMake code that the package evaluates in its caller's scope.
namespace cudapick {

/// Cache entries that hold, for a variable, the value that cudapick gave it and the one that it had before.
inline const std::string k_given_prefix = "CudaPick_GIVEN_";
inline const std::string k_asked_prefix = "CudaPick_ASKED_";
/// Cache entries that hold the prefix of each library that was taken.
inline const std::string k_kept_prefix = "CudaPick_KEPT_";

/// The `CudaPick_*` variables. `components` are those that were found, as the project spelled them.
std::string result_code(const Toolchain& toolchain, const Strings& components);
/// `CudaPick::NAME` for each library. They carry the hand-over's flags when the project as a whole does not get them.
std::string library_targets_code(Machine& machine, const Toolchain& toolchain, bool carry_flags);
/// Gives CMake the toolchain, in place of `own`, the values that asked for it.
std::string choice_code(const Handover& handover, const CMakeValues& own);
/// Leads the finders that do not look at the enabled compiler to its toolkit.
std::string agreement_code(const Toolchain& toolchain);
std::string environment_code(const std::vector<VariableChange>& changes);
/// The variables and the target of `find_nccl`.
std::string nccl_code(Machine& machine, const Toolchain& toolchain);

}  // namespace cudapick
