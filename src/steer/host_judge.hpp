#pragma once

#include "handover/steering.hpp"
#include "session/session.hpp"

namespace cudapick {

/// Proves a compiler that a build names with a view's nvcc. Says why it cannot serve; empty when it can, or when
/// cudapick cannot judge it. The view's steering tells what it has instead; it is null for a view that has none.
std::string why_not_host(Session& session, const Path& nvcc, const std::string& compiler, const Steering* steering);

}  // namespace cudapick
