#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "os/interrupts.hpp"
#include "os/posix/quiet_copier.hpp"
#include "os/posix/signal_relay.hpp"
#include "os/process.hpp"

// Not through libuv, which resets ignored signals (nohup) and cannot tie the child's life to ours.
namespace cudapick {

ProcessResult run_attached(const Command& command) {
  throw_if_interrupted();
  const Strings variables = environment_block(command.environment);
  const std::vector<char*> arguments = c_strings(command.arguments);
  const std::vector<char*> environment = c_strings(variables);
  const std::array<int, 2> gate = new_pipe();
  const std::array<int, 2> failure = new_pipe();

  const sigset_t watched = relayed_signals();
  sigset_t previous;
  pthread_sigmask(SIG_BLOCK, &watched, &previous);
  const auto child_handler = std::signal(SIGCHLD, SIG_DFL);
  const pid_t parent = getpid();
  const pid_t child = fork();
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(gate[1]);
    if (char unused = 0; read(gate[0], &unused, 1) < 0 || getppid() != parent) _exit(126);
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
  close(gate[0]);
  const int status = child > 0 ? wait_and_relay(child, [&] { close(gate[1]); }) : 0;
  if (child < 0) close(gate[1]);
  const bool started = child > 0 && read(failure[0], &error, sizeof error) <= 0;
  close(failure[0]);
  std::signal(SIGCHLD, child_handler);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);

  if (!started) return {Ending::not_started, error, "", std::strerror(error)};
  if (WIFSIGNALED(status)) return {Ending::signalled, WTERMSIG(status)};
  return {Ending::exited, WEXITSTATUS(status)};
}

}  // namespace cudapick
