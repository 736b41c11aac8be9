#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>

namespace cudapick {

/// Those that are passed on, and SIGCHLD. They must be blocked from before the child is started.
sigset_t relayed_signals();

/// Passes on the signals that have not reached the child by themselves, until it ends. Returns its wait status.
/// The child must not start its program before `let_child_start` is called.
int wait_and_relay(pid_t child, const std::function<void()>& let_child_start);

}  // namespace cudapick
