#pragma once

#include "builds/python/surroundings.hpp"
#include "discover/framework.hpp"

namespace cudapick {

/// What the command is about to build in a temporary environment, apart from this torch. Packages that may not need
/// torch at all are spoken of only when the request is for torch.
std::vector<Finding> foresee_isolation(Machine& machine, const Needs& needs, const PythonCommand& command,
                                       const Framework& torch);

/// The flag or setting with which these packages are built against the installed torch.
std::string isolation_remedy(const PythonCommand& command, const Strings& packages);

}  // namespace cudapick
