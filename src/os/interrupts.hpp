#pragma once

namespace cudapick {

/// Thrown, after Ctrl-C or SIGTERM, from wherever a child was being waited for.
struct Interrupted {
  int signal = 0;
};

/// For a program, not a library: from now on an interrupt ends running probes and unwinds before the process dies.
void catch_interrupts();
bool was_interrupted();
void throw_if_interrupted();
[[noreturn]] void die_by_signal(int signal);

/// While one exists there is something to clean up. Otherwise an interrupt kills the process at once.
class InterruptDelay {
 public:
  InterruptDelay();
  ~InterruptDelay();
  InterruptDelay(const InterruptDelay&) = delete;
  InterruptDelay& operator=(const InterruptDelay&) = delete;
};

}  // namespace cudapick
