#pragma once

#include "os/process.hpp"

namespace cudapick {

int process_number();

/// Makes this process the command, in the current folder. It returns only when that cannot be done, or on Windows,
/// which waits for the command instead.
ProcessResult replace_process(const Command& command);

}  // namespace cudapick
