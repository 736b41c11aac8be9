#pragma once

#include "watch/sightings.hpp"

namespace cudapick {

struct BuildVerdict {
  std::vector<Finding> findings;
  /// The outputs that its errors are about.
  std::vector<Path> wrong_files;
  Tally tally;
};

/// Holds what a command was seen to do against the toolchain that it was given. `is_own_choice` says that the command
/// line itself names a toolkit, which outranks the variables.
BuildVerdict judge_build(const AuditContext& context, const Toolchain& toolchain, const Sightings& sightings,
                         bool has_succeeded, bool is_own_choice);

}  // namespace cudapick
