#include "os/windows/temporary.hpp"

#include "os/files.hpp"
#include "os/windows/paths.hpp"
#include "os/windows/win32.hpp"
#include "util/pattern.hpp"

// Needs <windows.h> first.
#include <shlobj.h>

namespace cudapick::windows {

bool suits_nvcc_as_temporary(const Path& folder) {
  static const Pattern k_plain(R"([\w:\\/.~+@#$-]+)");
  return folder.is_absolute() && k_plain.matches(folder.string());
}

Path temporary_folder_for_nvcc(const Path& folder) {
  if (file_status(folder).type == FileType::folder) {
    if (suits_nvcc_as_temporary(folder)) return folder;
    if (Path shorter = short_path(folder); suits_nvcc_as_temporary(shorter)) return shorter;
  }
  // Other accounts can neither list that folder nor read this file number, so they cannot take the name first.
  const Path own = known_folder(CSIDL_LOCAL_APPDATA);
  const std::string name = "cudapick-" + digest(formatted("{} {}", own, file_status(own).inode)).substr(0, 16);
  const Path fallback = known_folder(CSIDL_WINDOWS) / "Temp" / name;
  CreateDirectoryW(fallback.c_str(), nullptr);
  return file_status(fallback).type == FileType::folder ? fallback : Path();
}

}  // namespace cudapick::windows
