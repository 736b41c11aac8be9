#pragma once

#include "builds/python/surroundings.hpp"
#include "discover/framework.hpp"

namespace cudapick {

/// Whether the command builds each package in a temporary environment, unless a setting excepts that package.
bool is_isolated(Machine& machine, const PythonCommand& command, const std::optional<PythonEnvironment>& python);

/// What the command is about to build in a temporary environment, apart from this torch. Packages that may not need
/// torch at all are spoken of only when the request is for torch.
std::vector<Finding> foresee_isolation(Machine& machine, const Needs& needs, const PythonCommand& command,
                                       const Framework& torch);

/// The flag or setting with which these packages are built against the installed torch.
std::string isolation_remedy(const PythonCommand& command, const Strings& packages);

}  // namespace cudapick
