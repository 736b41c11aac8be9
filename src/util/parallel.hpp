#pragma once

#include <cstddef>
#include <functional>

namespace cudapick {

/// Calls `job` with each index below `count`, on several threads. Rethrows the first exception after all have ended.
void for_each_in_parallel(size_t count, const std::function<void(size_t)>& job);

}  // namespace cudapick
