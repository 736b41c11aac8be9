#pragma once

#include "steer/command_line.hpp"

namespace cudapick {

/// Whether a compile's sources may come to include a header of torch's. It follows each `#include` as text, whatever
/// conditions stand around it, and answers yes when it cannot tell.
bool may_include_torch(const CommandLine& command);

}  // namespace cudapick
