#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "cudapick/types.hpp"

namespace cudapick {

/// Keeps processes from doing one job at once. The system releases it when its holder dies.
/// Where it cannot be had in time, or at all, the caller goes on without it.
class FileLock {
 public:
  /// Waits while the holder shows signs of life, so one that is suspended costs two seconds.
  explicit FileLock(const Path& path);
  /// Waits this long, in silence, whatever the holder does.
  FileLock(const Path& path, std::chrono::seconds time_limit);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  [[nodiscard]] bool held() const { return m_heartbeat != nullptr; }

 private:
  class Heartbeat;

  void take(const Path& path, const std::function<bool(std::chrono::milliseconds waited)>& keeps_waiting);

  // These three differ between systems.
  enum class Attempt { taken, busy, impossible };
  void open_file(const Path& path);
  [[nodiscard]] Attempt try_to_take() const;
  void close_file() const;

  intptr_t m_handle = -1;
  std::unique_ptr<Heartbeat> m_heartbeat;
};

/// For a program, not a library: `notice` is called once, when a wait for another process has lasted a second.
void on_long_wait(std::function<void()> notice);

}  // namespace cudapick
