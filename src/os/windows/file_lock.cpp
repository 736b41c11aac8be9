#include "os/file_lock.hpp"

#include "os/interrupts.hpp"
#include "os/windows/win32.hpp"

namespace cudapick {

FileLock::FileLock(const Path& path, std::chrono::seconds time_limit) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr);
  m_handle = reinterpret_cast<intptr_t>(file);
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  while (file != INVALID_HANDLE_VALUE) {
    OVERLAPPED start{};
    m_held = LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start) != 0;
    if (m_held || GetLastError() != ERROR_LOCK_VIOLATION) break;
    if (std::chrono::steady_clock::now() > deadline || was_interrupted()) break;
    Sleep(15);
  }
}

FileLock::~FileLock() {
  if (m_handle != -1) CloseHandle(reinterpret_cast<HANDLE>(m_handle));
}

}  // namespace cudapick
