#pragma once

#include "resolve/search.hpp"

// What is said when a build for another processor cannot be steered.
namespace cudapick {

/// Why this inventory cannot serve the processor that the build is for, whatever is in it.
std::optional<Finding> cross_obstacle(const Inventory& inventory, const Needs& needs);

/// A refusal with the remedy for a cross build. Where nothing was asked of cudapick it is only a warning, and the build
/// is to be left as it is.
Finding as_cross_refusal(Finding refusal, const Inventory& inventory, const Needs& needs,
                         const std::vector<Setback>& setbacks);

/// Whether an answer without a toolchain lets the command run all the same, untouched.
bool leaves_build_alone(const Answer& answer);

}  // namespace cudapick
