#pragma once

#include <chrono>

#include "cudapick/types.hpp"
#include "util/text.hpp"

namespace cudapick {

struct Command {
  /// The first is the program's path; nothing is searched for.
  Strings arguments;
  Environment environment;
  Path folder;
  std::chrono::milliseconds time_limit = std::chrono::seconds(10);
  size_t output_limit = 4 << 20;
};

enum class Ending { exited, signalled, timed_out, flooded, not_started };

struct ProcessResult {
  Ending ending = Ending::not_started;
  /// The exit status, the signal, or the `errno` of a command that could not be started.
  int status = 0;
  std::string output;
  std::string errors;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && status == 0; }
  /// `exited with status 1`, `did not answer in time`
  [[nodiscard]] std::string how_it_ended() const;
  /// The lack of time, memory or disk that it failed for, which says nothing lasting about the program. Else empty.
  [[nodiscard]] std::string shortage() const;
};

/// Runs a probe within the command's limits, with no input. Its children die with it.
ProcessResult run_captured(const Command& command);

/// Runs the user's command, without limits, on this process's streams, and passes signals on to it.
ProcessResult run_attached(const Command& command);

/// `NAME=value` for each variable.
Strings environment_block(const Environment& environment);
/// Null-terminated pointers into `texts`, as C interfaces take them.
std::vector<char*> c_strings(const Strings& texts);

}  // namespace cudapick
