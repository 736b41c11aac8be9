#pragma once

#include "explain/context.hpp"

namespace cudapick {

/// Whether the build system said only that nvcc failed its test.
bool hides_its_cause(const Symptom& symptom);

/// What the build's nvcc says to an empty program in the user's own environment, with no help from cudapick.
std::vector<Symptom> reproduce(const SymptomContext& context);

}  // namespace cudapick
