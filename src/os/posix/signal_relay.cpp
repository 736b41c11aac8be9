#include "os/posix/signal_relay.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <set>
#include <thread>

#include "os/files.hpp"
#include "os/posix/quiet_copier.hpp"

namespace cudapick {
namespace {

/// Slurm and systemd signal a job's processes one after another, and `timeout` signals its child and then its group.
constexpr std::chrono::milliseconds k_time_to_reach_all(50);

/// The kernel does not say whether a signal was sent to one process or to its group. This idle member of the group
/// does: what reaches it stays pending. It is not a copy of this program, so that `killall cudapick` passes it by.
class GroupWitness {
 public:
  GroupWitness() { start(); }
  ~GroupWitness() { end(); }
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;

  /// What it has received since the last call.
  std::set<int> take_signals() {
    constexpr std::string_view k_label = "\nShdPnd:\t";
    const std::string status = read_file(formatted("/proc/{}/status", m_process)).value_or("");
    uint64_t pending = 0;
    if (const size_t at = status.find(k_label); at != std::string::npos)
      std::from_chars(status.data() + at + k_label.size(), status.data() + status.size(), pending, 16);
    std::set<int> signals;
    for (int signal = 1; pending != 0; ++signal, pending >>= 1U) {
      if ((pending & 1U) != 0) signals.insert(signal);
    }
    if (signals.empty()) return signals;
    end();
    start();
    return signals;
  }

 private:
  void start() {
    const auto [read_end, write_end] = new_pipe();
    m_process = start_quiet_copier(read_end, read_end);
    m_input = write_end;
    close(read_end);
  }

  void end() const {
    close(m_input);
    if (m_process > 0 && kill(m_process, SIGKILL) == 0) waitpid(m_process, nullptr, 0);
  }

  pid_t m_process = -1;
  int m_input = -1;
};

/// The next signals that may be meant for the child. None when a second has passed or a child has changed its state.
std::set<int> next_signals(pid_t child) {
  const sigset_t watched = relayed_signals();
  std::set<int> signals;
  siginfo_t info{};
  for (timespec patience{1, 0}; sigtimedwait(&watched, &info, &patience) > 0; patience = {}) {
    // What the terminal sends has reached the child already.
    const bool from_terminal = info.si_code == SI_KERNEL && (info.si_signo == SIGINT || info.si_signo == SIGQUIT);
    if (info.si_signo == SIGCHLD || from_terminal || info.si_pid == child) continue;
    if (signals.empty()) std::this_thread::sleep_for(k_time_to_reach_all);
    signals.insert(info.si_signo);
  }
  return signals;
}

}  // namespace

sigset_t relayed_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU})
    sigaddset(&signals, signal);
  return signals;
}

int wait_and_relay(pid_t child, const std::function<void()>& let_child_start) {
  GroupWitness witness;
  let_child_start();
  std::set<int> sent_to_group;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const std::set<int> signals = next_signals(child);
    sent_to_group.merge(witness.take_signals());
    for (const int signal : signals) {
      if (!sent_to_group.contains(signal) || getpgid(child) != getpgrp()) kill(child, signal);
    }
    // One that is still on its way here is settled in the next round. Any other went to the witness alone.
    sigset_t pending;
    sigpending(&pending);
    std::erase_if(sent_to_group, [&](int signal) { return sigismember(&pending, signal) == 0; });
  }
  return status;
}

}  // namespace cudapick
