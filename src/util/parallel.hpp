#pragma once

#include <cstddef>
#include <functional>

namespace cudapick {

/// Jobs that wait for the disk or a short child gain from more threads than cores. Busy ones would slow each other.
enum class Jobs { waiting, busy };

/// Calls `job` with each index below `count`, on several threads. Rethrows the first exception after all have ended.
void for_each_in_parallel(size_t count, const std::function<void(size_t)>& job, Jobs kind = Jobs::waiting);

}  // namespace cudapick
