#pragma once

#include "cudapick/types.hpp"
#include "os/interrupts.hpp"

namespace cudapick {

/// What can be made again at any time. It may not exist or be writable.
Path cache_folder(const Environment& environment);

/// Views and generated files, which build folders go on using. Its path is a plain word, and its files can be run.
Path data_folder(const Environment& environment);

/// The data folder's entry for what `cudapick install` fetched.
inline constexpr const char* k_store_name = "installed";

/// Whether a path lies in what stands in for an unusable home. Once the system has cleared that, any account could make
/// it again. Not on Windows.
bool lies_in_temporary_home(const Path& path);

/// A new private folder in which programs can be run, removed with its contents at the end.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Environment& environment);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const Path& path() const { return m_path; }

 private:
  InterruptDelay m_delay;
  Path m_path;
};

}  // namespace cudapick
