#pragma once

#include "os/process.hpp"

namespace cudapick::windows {

/// cmd takes no longer line, and ignores a variable that is longer.
inline constexpr size_t k_longest_cmd_line = 8191;

/// `run_captured`, in a job object. libuv can neither end a tree of processes here nor start a batch file safely.
ProcessResult run_in_job(const Command& command);

/// A command line that a program splits back into these words.
std::string command_line(const Strings& words);

}  // namespace cudapick::windows
