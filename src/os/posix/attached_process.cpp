#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "os/interrupts.hpp"
#include "os/process.hpp"

// Not through libuv, which resets ignored signals (nohup) and cannot tie the child's life to ours.
namespace cudapick {
namespace {

/// Passes signals on until the child ends, and returns its wait status.
int wait_and_relay(pid_t child, const sigset_t& watched) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&watched, &info);
    // What the terminal sends has reached the child already.
    const bool from_terminal = info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !from_terminal && info.si_pid != child) kill(child, signal);
  }
  return status;
}

}  // namespace

ProcessResult run_attached(const Command& command) {
  throw_if_interrupted();
  const Strings variables = environment_block(command.environment);
  const std::vector<char*> arguments = c_strings(command.arguments);
  const std::vector<char*> environment = c_strings(variables);
  std::array<int, 2> failure{};
  if (pipe2(failure.data(), O_CLOEXEC) != 0) return {Ending::not_started, errno, "", std::strerror(errno)};

  sigset_t watched;
  sigset_t previous;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM}) {
    sigaddset(&watched, signal);
  }
  pthread_sigmask(SIG_BLOCK, &watched, &previous);
  const auto child_handler = std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, child_handler);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    // Unlike execve, this gives a script without #! to the shell.
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
      execvpe(arguments[0], arguments.data(), environment.data());
    }
    error = errno;
    _exit(write(failure[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  close(failure[1]);
  const bool started = child > 0 && read(failure[0], &error, sizeof error) <= 0;
  close(failure[0]);
  const int status = child > 0 ? wait_and_relay(child, watched) : 0;
  std::signal(SIGCHLD, child_handler);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);

  if (!started) return {Ending::not_started, error, "", std::strerror(error)};
  if (WIFSIGNALED(status)) return {Ending::signalled, WTERMSIG(status)};
  return {Ending::exited, WEXITSTATUS(status)};
}

}  // namespace cudapick
