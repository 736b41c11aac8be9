#pragma once

#include "util/text.hpp"

namespace cudapick {

/// `aarch64` for a compiler's `aarch64-linux-gnu`, as `uname` spells it. For another system than Linux, the whole.
std::string processor_of_target(const std::string& target);

/// A processor that toolkits for PCs can compile for.
struct CrossProcessor {
  std::string name;
  /// Its folders under a toolkit's `targets`, in the order in which nvcc looks.
  Strings folders;
  /// The GPUs of Jetson boards, which the last of those folders is for.
  std::vector<int> embedded_architectures;
  /// NVIDIA's package that adds the first folder, where `{}` stands for `13-1`.
  std::string nvidia_package;
};

/// Null for any other.
const CrossProcessor* find_cross_processor(const std::string& name);
/// The one that a toolkit's `targets/sbsa-linux` is for.
const CrossProcessor& cross_processor_of(const Path& target_folder);

}  // namespace cudapick
