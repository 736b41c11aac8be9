#include "util/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace cudapick {

void for_each_in_parallel(size_t count, const std::function<void(size_t)>& job, Jobs kind) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) job(index);
  };
  const size_t fewest = kind == Jobs::busy ? 1 : 4;
  const size_t threads = std::min(count, std::clamp<size_t>(std::thread::hardware_concurrency(), fewest, 16));
  std::vector<std::future<void>> helpers;
  // Where no more threads may be started, as on a busy login node, this one does all the work.
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  work();
  for (auto& helper : helpers) helper.get();
}

}  // namespace cudapick
