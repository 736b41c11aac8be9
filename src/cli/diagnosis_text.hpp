#pragma once

#include "cli/console.hpp"
#include "explain/diagnosis.hpp"

namespace cudapick::cli {

/// The findings and then the cure, or why there is no finding.
std::string describe(const LogReport& report, const Diagnosis& diagnosis, const Console& console, Stream stream);

}  // namespace cudapick::cli
