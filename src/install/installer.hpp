#pragma once

#include "install/planner.hpp"
#include "session/session.hpp"

namespace cudapick {

enum class InstallGoal {
  /// `--install`: only what lets this very request succeed.
  any_toolchain,
  /// `install`: also a better host for a `limited` toolchain, and parts that a variable such as CUDA_HOME would hide.
  sound_toolchain,
};

struct InstallHooks {
  /// Shows a plan, and says whether to carry it out.
  std::function<bool(const Plan&)> approve;
  /// A line that stays.
  std::function<void(const std::string&)> say;
};

struct InstallOutcome {
  /// What a pick gives afterwards, with the reasons if nothing could be done.
  Answer answer;
  /// What was fetched and kept.
  std::vector<Path> prefixes;
  /// A plan was not approved.
  bool was_stopped = false;
};

/// Plans, fetches and proves until a toolchain works. Only parts that the proved toolchain uses are kept.
InstallOutcome install_missing(const Request& asked, const SessionOptions& options, InstallGoal goal,
                               const InstallHooks& hooks);

/// `63 MB`
std::string megabytes(uint64_t bytes);

}  // namespace cudapick
