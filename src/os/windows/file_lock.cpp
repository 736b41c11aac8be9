#include "os/file_lock.hpp"

#include "os/windows/win32.hpp"

namespace cudapick {

void FileLock::open_file(const Path& path) {
  HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr);
  m_handle = reinterpret_cast<intptr_t>(file);
}

FileLock::Attempt FileLock::try_to_take() const {
  constexpr DWORD k_flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  OVERLAPPED start{};
  if (LockFileEx(reinterpret_cast<HANDLE>(m_handle), k_flags, 0, 1, 0, &start) != 0) return Attempt::taken;
  return GetLastError() == ERROR_LOCK_VIOLATION ? Attempt::busy : Attempt::impossible;
}

void FileLock::close_file() const { CloseHandle(reinterpret_cast<HANDLE>(m_handle)); }

}  // namespace cudapick
