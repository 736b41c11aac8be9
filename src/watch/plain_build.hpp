#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// For a folder in which a Makefile of the project's own has just run: whether it compiled the folder's sources with
/// another toolkit than the one handed over, as it does when it spells out the path of an nvcc.
std::optional<Finding> other_toolkit_in_plain_build(const AuditContext& context, const Toolchain& toolchain,
                                                    const Strings& command, const Path& folder);

}  // namespace cudapick
