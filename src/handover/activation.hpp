#pragma once

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

// CUDAPICK_STATE records what cudapick did to an environment, so that it can be undone.
namespace cudapick {

/// The user's environment with a hand-over applied and recorded.
Environment activated(const Environment& own, const Handover& handover, const Request& request);

Environment without_watcher(Environment environment);

struct Deactivated {
  /// As it was before, with what the user has changed since.
  Environment environment;
  /// What the enclosing `run` or the earlier `env` was asked for.
  Request request;
  /// Variables that cudapick set and the user has set again.
  Strings overridden;
};

/// The watcher of an enclosing `run` is taken off too, so that it does not see cudapick's own trials.
Deactivated deactivated(Environment environment);

}  // namespace cudapick
