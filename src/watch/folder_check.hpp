#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// Audits what is new in a CMake or Meson folder, for work that the watcher did not see. Adds the files that its errors
/// are about to `wrong_files`.
std::vector<Finding> check_folder(const AuditContext& context, const Path& folder, std::vector<Path>& wrong_files);

}  // namespace cudapick
