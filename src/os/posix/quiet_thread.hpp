#pragma once

#include <csignal>
#include <functional>
#include <thread>

namespace cudapick {

/// A thread that takes no signals, so that they all reach the one that waits for the user's command.
inline std::thread quiet_thread(std::function<void()> job) {
  struct Blocked {
    sigset_t previous{};
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &previous, nullptr); }
  } blocked;
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &blocked.previous);
  return std::thread(std::move(job));
}

}  // namespace cudapick
