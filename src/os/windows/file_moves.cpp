#include "os/windows/file_moves.hpp"

#include "os/interrupts.hpp"
#include "os/windows/win32.hpp"

namespace cudapick::windows {
namespace {

[[noreturn]] void fail(const Path& file, DWORD error) {
  const std::error_code code = error == ERROR_ACCESS_DENIED
                                   ? std::make_error_code(std::errc::permission_denied)
                                   : std::error_code(static_cast<int>(error), std::system_category());
  throw std::system_error(code, file.string());
}

}  // namespace

void copy_file_to(const Path& from, const Path& to) {
  std::error_code error;
  std::filesystem::create_directories(to.parent_path(), error);
  if (error) throw std::system_error(error, to.parent_path().string());
  if (CopyFileW(from.c_str(), to.c_str(), FALSE) == 0) fail(to, GetLastError());
  SetFileAttributesW(to.c_str(), FILE_ATTRIBUTE_NORMAL);
  const Handle file =
      owned(CreateFileW(to.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
  if (file) FlushFileBuffers(file.get());
}

void move_file_to(const Path& from, const Path& to) {
  constexpr int k_attempts = 30;
  SetFileAttributesW(to.c_str(), FILE_ATTRIBUTE_NORMAL);
  for (int attempt = 1; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0;
       ++attempt) {
    // Replacing a file that is open counts as denied.
    const DWORD error = GetLastError() == ERROR_ACCESS_DENIED ? ERROR_SHARING_VIOLATION : GetLastError();
    if (error != ERROR_SHARING_VIOLATION || attempt == k_attempts || was_interrupted()) fail(to, error);
    Sleep(100);
  }
}

}  // namespace cudapick::windows
