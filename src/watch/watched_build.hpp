#pragma once

#include "session/session.hpp"
#include "watch/sightings.hpp"

namespace cudapick {

/// From the command's environment. The build is still steered, but is failed for nothing.
inline constexpr const char* k_no_audit_variable = "CUDAPICK_NO_AUDIT";

struct WatchedBuild {
  ProcessResult result;
  std::vector<Finding> findings;
  /// Absent where there was no watcher.
  std::optional<Tally> tally;
};

/// Is shown the arguments of each build tool before it starts, on another thread.
using CompileObserver = std::function<void(const Strings&)>;

bool is_audit_on(const Environment& environment);
bool can_watch(const Needs& needs);

/// Runs the user's command, which was given `toolchain`, under the watcher, and judges what it did.
WatchedBuild run_watched(Session& session, const Toolchain& toolchain, const Command& command,
                         const CompileObserver& on_compile = {});

/// Lets the `run` that watches this process count what was seen or changed here. False when there is none.
bool pass_on(const Tally& tally);

}  // namespace cudapick
