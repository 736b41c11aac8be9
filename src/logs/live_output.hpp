#pragma once

#include "logs/report.hpp"

namespace cudapick {

/// Reads, as one log, all that is written to standard output and error during `job`. The streams get it unchanged.
LogReport read_output_of(const std::function<void()>& job);

}  // namespace cudapick
