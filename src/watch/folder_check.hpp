#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// Audits what is new in the CMake or Meson folder that a command names, for a build that the watcher did not see.
/// Adds the files that its errors are about to `wrong_files`.
std::vector<Finding> check_named_folder(AuditContext& context, const Strings& command, std::vector<Path>& wrong_files);

}  // namespace cudapick
