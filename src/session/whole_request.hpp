#pragma once

#include "handover/activation.hpp"
#include "request/keys.hpp"
#include "session/session.hpp"

namespace cudapick {

/// Adds to what was asked the `CUDAPICK_*` variables, what is inherited, and the project and lock files that are found
/// from the project's folder, or else from the current one.
Request whole_request(const Request& asked, const Deactivated& own, Inheritance inheritance,
                      const Path& project_folder = {});

}  // namespace cudapick
