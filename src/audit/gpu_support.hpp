#pragma once

#include "discover/fat_binary.hpp"

namespace cudapick {

struct GpuSupport {
  std::vector<Finding> findings;
  /// A line for each GPU that all of the code runs on, such as `NVIDIA H100 (sm_90), as machine code`.
  Strings runs_on;
};

/// Whether a binary will run with a driver and its GPUs. `runtime` is the CUDA release that it needs, if known.
GpuSupport gpu_support(const GpuCode& code, const Version& runtime, const Driver& driver);

/// The names of its machine code or of its PTX, ascending.
Strings image_names(const GpuCode& code, bool ptx);

}  // namespace cudapick
