#pragma once

#include "cudapick/inventory.hpp"
#include "util/text.hpp"

// Sentences that say how to mend an installed part, in the terms of whatever installed it.
namespace cudapick {

std::string how_to_mend(const System& system, const Toolkit& toolkit);
/// How to get a whole cuDNN or NCCL for a CUDA major, in place of the copy under `prefix`.
std::string how_to_replace(const System& system, const Library& library, int cuda_major);

}  // namespace cudapick
