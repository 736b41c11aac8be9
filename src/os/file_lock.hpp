#pragma once

#include <chrono>
#include <cstdint>

#include "cudapick/types.hpp"

namespace cudapick {

/// Keeps processes from doing one job at once. The system releases it when its holder dies.
/// Where it cannot be had in time, or at all, the caller goes on without it.
class FileLock {
 public:
  explicit FileLock(const Path& path, std::chrono::seconds time_limit = std::chrono::seconds(120));
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  [[nodiscard]] bool held() const { return m_held; }

 private:
  intptr_t m_handle = -1;
  bool m_held = false;
};

}  // namespace cudapick
