#pragma once

#include <sys/types.h>

#include <array>

namespace cudapick {

/// Both ends are closed when a program is started. Throws when there are no descriptors left.
std::array<int, 2> new_pipe();

/// Starts `cat` from one descriptor to another, in this process group and with every signal but SIGPIPE blocked. It
/// ends with its input. Returns its id, or -1.
pid_t start_quiet_copier(int input, int output);

}  // namespace cudapick
