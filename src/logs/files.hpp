#pragma once

#include "logs/report.hpp"

namespace cudapick {

/// Reads a log file, or standard input for `-`. Throws an Error when it cannot be read.
LogReport read_log_file(const Path& file);

}  // namespace cudapick
