#pragma once

#include "session/session.hpp"

namespace cudapick {

/// Turns the audit off, from the command's environment.
inline constexpr const char* k_no_audit_variable = "CUDAPICK_NO_AUDIT";

struct WatchedBuild {
  ProcessResult result;
  /// About the CMake and Meson folders that it built in. Empty when the command failed.
  std::vector<Finding> findings;
};

/// Runs the user's command, which was given `toolchain`, and audits what it built.
WatchedBuild run_and_audit(Session& session, const Toolchain& toolchain, const Command& command);

}  // namespace cudapick
