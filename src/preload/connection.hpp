#pragma once

#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstring>

// What the watcher and `run` share. A request, and its reply, is a row of texts that each end in a null byte.
namespace cudapick::wire {

/// In Linux's abstract namespace, so that it is gone with `run`, and is not seen from another node.
inline socklen_t fill_address(sockaddr_un& address, const char* name) {
  const size_t length = strnlen(name, sizeof address.sun_path - 1);
  address.sun_family = AF_UNIX;
  address.sun_path[0] = '\0';
  memcpy(address.sun_path + 1, name, length);
  return static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length);
}

/// Any account may use such a name. The kernel is asked directly, since fakeroot answers for the C library.
inline bool is_same_account(int connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == syscall(SYS_geteuid);
}

inline bool send_all(int connection, const char* bytes, size_t size) {
  while (size > 0) {
    const ssize_t sent = send(connection, bytes, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return false;
    bytes += sent;
    size -= static_cast<size_t>(sent);
  }
  return true;
}

/// The connection on which the reply will come, or -1 when `run` is not there.
inline int send_request(const char* name, const char* bytes, size_t size) {
  const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0) return -1;
  sockaddr_un address{};
  const socklen_t length = fill_address(address, name);
  int result = 0;
  do {
    result = connect(connection, reinterpret_cast<sockaddr*>(&address), length);
  } while (result < 0 && errno == EINTR);
  if (result == 0 && is_same_account(connection) && send_all(connection, bytes, size) &&
      shutdown(connection, SHUT_WR) == 0) {
    return connection;
  }
  close(connection);
  return -1;
}

}  // namespace cudapick::wire
