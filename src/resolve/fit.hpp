#pragma once

#include "request/needs.hpp"

// What rules a part out without a trial. Each function returns the reason, or nothing when the part may be tried.
namespace cudapick {

std::optional<Finding> toolkit_misfit(const Toolkit& toolkit, const Needs& needs,
                                      const std::vector<Architecture>& wanted);
std::optional<Finding> host_misfit(const Toolkit& toolkit, const Compiler& host, bool allows_unsupported = false);
std::optional<Finding> library_misfit(const Toolkit& toolkit, const Library& library, const LibraryNeed& need);
/// Whether a library needs a newer libstdc++ than the toolchain's compilers, or its own folder, can give.
std::optional<Finding> runtime_misfit(const Toolchain& toolchain, const Library& library);

/// All of a part's defects as one finding.
std::optional<Finding> combined_defects(const Part& part);

}  // namespace cudapick
