#pragma once

#include "cli/command.hpp"
#include "watch/watched_build.hpp"

namespace cudapick::cli {

struct RunOutcome {
  /// Absent when there was none, and the command was refused.
  std::optional<Toolchain> toolchain;
  ProcessResult result;
  /// The command succeeded, with parts that were not chosen.
  bool is_wrong = false;
};

/// Picks, runs the invocation's command and says what happened. With `--dry-run` it shows the plan instead.
RunOutcome run_once(Invocation& invocation, Session& session, const Environment& more = {});

/// The same once for each working toolkit that meets the request. Returns the exit status.
int run_each(Invocation& invocation, Session& session);

}  // namespace cudapick::cli
