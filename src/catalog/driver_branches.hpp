#pragma once

#include "cudapick/version.hpp"

namespace cudapick {

/// The newest CUDA release that a driver such as 535.104.05 supports. Unknown for one from before CUDA 10.
Version cuda_of_driver(const Version& driver);

}  // namespace cudapick
