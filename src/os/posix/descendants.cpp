#include "os/descendants.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "os/files.hpp"
#include "os/posix/quiet_thread.hpp"

namespace cudapick {
namespace {

using namespace std::chrono_literals;

struct Process {
  std::string name;
  int parent = 0;
};

std::string start_of(int process, const char* file) {
  std::array<char, 256> bytes{};
  const int descriptor = open(formatted("/proc/{}/{}", process, file).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return "";
  const ssize_t count = read(descriptor, bytes.data(), bytes.size());
  close(descriptor);
  return {bytes.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

/// From `12 (name) S 1 ...`
Process describe(int process) {
  const std::string line = start_of(process, "stat");
  const size_t open = line.find('(');
  const size_t close = line.rfind(')');
  if (open == std::string::npos || close == std::string::npos || close + 4 >= line.size()) return {};
  return {line.substr(open + 1, close - open - 1),
          parse_number(line.substr(close + 4, line.find(' ', close + 4) - close - 4)).value_or(0)};
}

std::chrono::nanoseconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

struct DescendantWatch::State {
  Strings names;
  std::vector<Path> folders;
  /// Processes that were seen not to descend from this one, and are not read again.
  std::set<int> strangers;
  std::atomic<bool> is_over = false;
  std::mutex mutex;
  std::condition_variable ended;
  std::thread thread;

  void look() {
    std::multimap<int, std::pair<int, std::string>> children;
    std::set<int> rest;
    for (const std::string& entry : folder_names("/proc")) {
      const auto number = parse_number(entry);
      if (!number || is_over) continue;
      rest.insert(*number);
      if (strangers.contains(*number)) continue;
      Process process = describe(*number);
      children.emplace(process.parent, std::pair(*number, std::move(process.name)));
    }
    const std::string own_name = describe(getpid()).name;
    for (std::vector<int> waiting = {getpid()}; !waiting.empty();) {
      const int parent = waiting.back();
      waiting.pop_back();
      for (auto [child, end] = children.equal_range(parent); child != end; ++child) {
        const auto& [number, name] = child->second;
        if (rest.erase(number) == 0) continue;
        if (name == own_name && !contains(start_of(number, "cmdline"), "__shim")) continue;
        waiting.push_back(number);
        if (!has(names, name)) continue;
        if (const Path folder = link_target(formatted("/proc/{}/cwd", number)); !folder.empty())
          add_once(folders, folder);
      }
    }
    strangers = std::move(rest);
  }

  void watch() {
    constexpr int k_rest_per_work = 200;
    std::unique_lock lock(mutex);
    std::chrono::nanoseconds pause = 15ms;
    while (!ended.wait_for(lock, pause, [&] { return is_over.load(); })) {
      const auto start = thread_time();
      const bool is_first = strangers.empty();
      lock.unlock();
      look();
      lock.lock();
      pause = std::max<std::chrono::nanoseconds>(30ms, is_first ? 0ms : (thread_time() - start) * k_rest_per_work);
    }
  }
};

DescendantWatch::DescendantWatch(Strings names) : m_state(std::make_unique<State>()) {
  m_state->names = std::move(names);
  m_state->thread = quiet_thread([state = m_state.get()] { state->watch(); });
}

DescendantWatch::~DescendantWatch() { stop(); }

std::vector<Path> DescendantWatch::stop() {
  {
    const std::scoped_lock lock(m_state->mutex);
    m_state->is_over = true;
  }
  m_state->ended.notify_one();
  if (m_state->thread.joinable()) m_state->thread.join();
  return std::move(m_state->folders);
}

}  // namespace cudapick
