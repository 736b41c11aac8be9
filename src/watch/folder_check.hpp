#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// Audits what is new in the CMake or Meson folder that a command names, for a build that the watcher did not see.
std::vector<Finding> check_named_folder(AuditContext& context, const Strings& command);

}  // namespace cudapick
