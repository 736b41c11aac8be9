#pragma once

#include "machine/observation.hpp"

// Checking that a remembered result is still right, in few file-system calls: home folders may be on a network.
namespace cudapick {

/// Fewer observations, of which one fails whenever one of the given ones would.
Observations without_implied(const Observations& observations);

/// Asks every question again, and returns one whose reply has changed.
std::optional<std::string> first_changed(const Observations& observations, const Environment& environment);

}  // namespace cudapick
