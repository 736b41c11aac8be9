#include "os/folders.hpp"

#include <atomic>

#include "os/files.hpp"
#include "os/system.hpp"
#include "os/windows/temporary.hpp"
#include "os/windows/win32.hpp"

// Needs <windows.h> first.
#include <shlobj.h>

namespace cudapick {
namespace {

Path own_folder(const Environment& environment, const char* variable, const char* purpose) {
  if (const Path named = cleaned(value_of(environment, variable)); !named.empty()) return tidy_path(named);
  Path base = cleaned(value_of(environment, "LOCALAPPDATA"));
  if (!base.is_absolute()) base = windows::known_folder(CSIDL_LOCAL_APPDATA);
  return base.empty() ? base : tidy_path(base / "cudapick" / purpose);
}

}  // namespace

Path cache_folder(const Environment& environment) { return own_folder(environment, "CUDAPICK_CACHE_DIR", "cache"); }

Path data_folder(const Environment& environment) {
  if (Path folder = own_folder(environment, "CUDAPICK_DATA_DIR", "data"); !folder.empty()) return folder;
  throw Error::cannot_write("this account has no folder for application data", "name one in CUDAPICK_DATA_DIR");
}

ScratchFolder::ScratchFolder(const Environment& environment) {
  static std::atomic<int> count = 0;
  const Path usual = cleaned(value_of(environment, environment.contains("TMP") ? "TMP" : "TEMP"));
  const std::vector<Path> parents = {windows::temporary_folder_for_nvcc(usual), usual,
                                     windows::known_folder(CSIDL_LOCAL_APPDATA)};
  for (const Path& parent : parents) {
    const Path folder = parent / formatted("cudapick-{:x}-{:x}-{}", GetCurrentProcessId(), GetTickCount(), ++count);
    if (!parent.is_absolute() || CreateDirectoryW(folder.c_str(), nullptr) == 0) continue;
    m_path = tidy_path(folder);
    return;
  }
  throw Error::shortage("no temporary folder can be written to", "name one in TMP");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(m_path, ignored);
}

}  // namespace cudapick
