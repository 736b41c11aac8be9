#include "os/stream_tap.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "os/posix/quiet_copier.hpp"
#include "os/posix/quiet_thread.hpp"

namespace cudapick {
namespace {

/// A closed stream, or what holds its number, is left as it is.
bool is_writable(int stream) {
  const int flags = fcntl(stream, F_GETFL);
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

bool has_more_to_come(int pipe) {
  pollfd state{pipe, POLLIN, 0};
  return poll(&state, 1, 0) >= 0 && state.revents != POLLHUP;
}

bool streams_are_one() {
  struct stat output {};
  struct stat errors {};
  return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
         output.st_ino == errors.st_ino;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    pollfd room{descriptor, POLLOUT, 0};
    if (count < 0 && (errno != EAGAIN || poll(&room, 1, -1) < 0)) return false;
    bytes.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  }
  return true;
}

}  // namespace

struct StreamTap::State {
  Listener listen;
  /// For standard output and error: the real stream, and the pipe that stands in its place.
  std::array<int, 2> real{-1, -1};
  std::array<int, 2> tapped{-1, -1};
  std::array<int, 2> ending = new_pipe();
  std::string piece = std::string(1 << 20, '\0');
  std::thread thread;

  void pass_on(size_t index) {
    const ssize_t count = read(tapped.at(index), piece.data(), piece.size());
    const std::string_view bytes(piece.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
    // When the reader has gone, the command must find out as it would have without the tap.
    if (bytes.empty() || !write_all(real.at(index), bytes)) close(std::exchange(tapped.at(index), -1));
    listen(index == 0 ? Stream::output : Stream::errors, bytes);
  }

  void relay() {
    for (bool is_last = false; !is_last;) {
      std::array<pollfd, 3> ready = {{{tapped[0], POLLIN, 0}, {tapped[1], POLLIN, 0}, {ending[0], POLLIN, 0}}};
      if (poll(ready.data(), ready.size(), -1) < 0) continue;
      is_last = ready[2].revents != 0;
      // Asked again, since the last bytes may have come between the answers for two descriptors.
      if (is_last) poll(ready.data(), ready.size(), 0);
      for (const size_t index : {0, 1}) {
        if (ready.at(index).revents != 0) pass_on(index);
      }
    }
  }
};

StreamTap::StreamTap(Listener listen) : m_state(std::make_unique<State>()) {
  m_state->listen = std::move(listen);
  const bool are_one = is_writable(STDOUT_FILENO) && streams_are_one();
  for (const int index : {0, 1}) {
    if (!is_writable(index + 1)) continue;
    m_state->real.at(index) = fcntl(index + 1, F_DUPFD_CLOEXEC, 3);
    if (are_one && index == 1) {
      dup2(STDOUT_FILENO, STDERR_FILENO);
      continue;
    }
    const auto ends = new_pipe();
    dup2(ends[1], index + 1);
    close(ends[1]);
    m_state->tapped.at(index) = ends[0];
  }
  m_state->thread = quiet_thread([state = m_state.get()] { state->relay(); });
}

StreamTap::~StreamTap() {
  for (const int index : {0, 1}) {
    if (m_state->real[index] >= 0) dup2(m_state->real[index], index + 1);
  }
  close(m_state->ending[1]);
  m_state->thread.join();
  // A process in the background would die of SIGPIPE at its next line.
  for (const int index : {0, 1}) {
    const int tapped = m_state->tapped[index];
    if (tapped >= 0 && has_more_to_come(tapped)) start_quiet_copier(tapped, m_state->real[index]);
  }
  for (const int descriptor :
       {m_state->real[0], m_state->real[1], m_state->tapped[0], m_state->tapped[1], m_state->ending[0]}) {
    if (descriptor >= 0) close(descriptor);
  }
}

}  // namespace cudapick
