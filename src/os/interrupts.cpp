#include "os/interrupts.hpp"

#ifndef _WIN32
#include <sys/prctl.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace cudapick {
namespace {

std::atomic<int> g_pending_signal = 0;
std::atomic<int> g_delays = 0;

void on_interrupt(int signal) {
  if (g_delays > 0) {
    g_pending_signal = signal;
    return;
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void catch_interrupts() {
  const auto catch_unless_ignored = [](int signal) {
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  };
  catch_unless_ignored(SIGINT);
  catch_unless_ignored(SIGTERM);
#ifdef SIGHUP
  catch_unless_ignored(SIGHUP);
#endif
}

bool was_interrupted() { return g_pending_signal != 0; }

void throw_if_interrupted() {
  if (was_interrupted()) throw Interrupted{g_pending_signal};
}

void die_by_signal(int signal) {
#ifndef _WIN32
  // A core file of this process would take the place of the command's.
  prctl(PR_SET_DUMPABLE, 0);
#endif
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);
}

InterruptDelay::InterruptDelay() { ++g_delays; }

InterruptDelay::~InterruptDelay() { --g_delays; }

}  // namespace cudapick
