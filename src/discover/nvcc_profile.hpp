#pragma once

#include "util/text.hpp"

namespace cudapick {

/// What an nvcc.profile tells nvcc.
struct NvccProfile {
  std::vector<Path> include_dirs;
  std::vector<Path> library_dirs;
  std::vector<Path> tool_dirs;
  Path libdevice_dir;
  /// Lines such as `PTXAS_FLAGS += -O1`.
  Strings flag_lines;
};

/// `here` is the profile's folder, and `target` is `targets/x86_64-linux` where that exists beside it.
NvccProfile parse_nvcc_profile(std::string_view text, const Path& here, const Path& target);

}  // namespace cudapick
