#pragma once

#include "session/session.hpp"

namespace cudapick {

/// Proves a compiler that a build names with a view's nvcc. Says why it cannot serve; empty when it can, or when
/// cudapick cannot judge it. `repaired` is what the view's headers correct, where that is known.
std::string why_not_host(Session& session, const Path& nvcc, const std::string& compiler,
                         const std::optional<Strings>& repaired);

}  // namespace cudapick
