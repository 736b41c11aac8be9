#pragma once

#include "steer/command_line.hpp"
#include "steer/notes.hpp"

namespace cudapick {

/// Holds the oldest C++ standard that the installed torch accepts.
inline constexpr const char* k_lowest_standard_variable = "CUDAPICK_LOWEST_STD";

/// Raises an older `-std` to that one, in a compile that may include torch's headers.
void steer_standard(const Environment& environment, CommandLine& command, Notes& notes);

}  // namespace cudapick
