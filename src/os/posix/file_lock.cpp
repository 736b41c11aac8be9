#include "os/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "os/interrupts.hpp"

namespace cudapick {

FileLock::FileLock(const Path& path, std::chrono::seconds time_limit) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  m_handle = file;
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  while (file >= 0) {
    m_held = flock(file, LOCK_EX | LOCK_NB) == 0;
    if (m_held || errno != EWOULDBLOCK || std::chrono::steady_clock::now() > deadline || was_interrupted()) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
  }
}

FileLock::~FileLock() {
  if (m_handle >= 0) close(static_cast<int>(m_handle));
}

}  // namespace cudapick
