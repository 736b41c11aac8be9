#include "os/file_lock.hpp"

#include <fstream>
#include <future>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "os/files.hpp"
#include "os/interrupts.hpp"
#include "os/ownership.hpp"

namespace cudapick {
namespace {

constexpr std::chrono::milliseconds k_beat(250);
constexpr std::chrono::seconds k_wait_before_notice(1);
constexpr std::chrono::seconds k_longest_silence(2);
constexpr std::chrono::seconds k_longest_wait(120);

std::mutex g_lock_mutex;
std::multiset<Path> g_own_locks;
std::function<void()> g_wait_notice;

void note_long_wait(const Path& path) {
  const std::scoped_lock guard(g_lock_mutex);
  if (g_wait_notice && !g_own_locks.contains(path)) std::exchange(g_wait_notice, nullptr)();
}

int64_t last_beat(const Path& path) {
  // NFS asks the server for a file's times when it is opened.
  const std::ifstream file(path);
  return file_status(path).modified_ns;
}

}  // namespace

/// Touches the lock's file for as long as this process runs. Unlike a process's state, other machines can see that.
class FileLock::Heartbeat {
 public:
  explicit Heartbeat(Path path) : m_path(std::move(path)) {
    const auto beat = [this, ending = m_ending.get_future().share()] {
      std::error_code ignored;
      while (ending.wait_for(k_beat) == std::future_status::timeout)
        std::filesystem::last_write_time(m_path, std::filesystem::file_time_type::clock::now(), ignored);
    };
    m_beating = std::async(std::launch::async | std::launch::deferred, beat);
    const std::scoped_lock guard(g_lock_mutex);
    g_own_locks.insert(m_path);
  }
  ~Heartbeat() {
    m_ending.set_value();
    const std::scoped_lock guard(g_lock_mutex);
    g_own_locks.erase(g_own_locks.find(m_path));
  }
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

 private:
  Path m_path;
  std::promise<void> m_ending;
  std::future<void> m_beating;
};

FileLock::FileLock(const Path& path) {
  int64_t beat = 0;
  std::chrono::milliseconds heard_at(0);
  take(path, [&](std::chrono::milliseconds waited) {
    if (const int64_t latest = last_beat(path); latest != std::exchange(beat, latest)) heard_at = waited;
    if (waited >= k_wait_before_notice) note_long_wait(path);
    return waited - heard_at < k_longest_silence && waited < k_longest_wait;
  });
}

FileLock::FileLock(const Path& path, std::chrono::seconds time_limit) {
  take(path, [&](std::chrono::milliseconds waited) { return waited < time_limit; });
}

FileLock::~FileLock() {
  if (m_handle != -1) close_file();
}

void FileLock::take(const Path& path, const std::function<bool(std::chrono::milliseconds)>& keeps_waiting) {
  std::error_code ignored;
  make_folders(path.parent_path(), ignored);
  open_file(path);
  if (m_handle == -1) return;
  give_to_folder_owner(path);
  const auto start = std::chrono::steady_clock::now();
  for (Attempt attempt = try_to_take(); attempt != Attempt::taken; attempt = try_to_take()) {
    const auto waited = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    if (attempt == Attempt::impossible || was_interrupted() || !keeps_waiting(waited)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
  }
  m_heartbeat = std::make_unique<Heartbeat>(path);
}

void on_long_wait(std::function<void()> notice) {
  const std::scoped_lock guard(g_lock_mutex);
  g_wait_notice = std::move(notice);
}

}  // namespace cudapick
