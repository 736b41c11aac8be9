#include "os/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cudapick {

void FileLock::open_file(const Path& path) {
  m_handle = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
}

FileLock::Attempt FileLock::try_to_take() const {
  if (flock(static_cast<int>(m_handle), LOCK_EX | LOCK_NB) == 0) return Attempt::taken;
  return errno == EWOULDBLOCK ? Attempt::busy : Attempt::impossible;
}

void FileLock::close_file() const { close(static_cast<int>(m_handle)); }

}  // namespace cudapick
