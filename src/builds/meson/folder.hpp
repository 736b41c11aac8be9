#pragma once

#include "builds/build_tool.hpp"

namespace cudapick {

inline constexpr const char* k_meson_log = "meson-logs/meson-log.txt";

/// Nothing for a folder without CUDA. Its nvcc is a bare name when Meson found it on PATH.
std::optional<FolderToolchain> read_meson_toolchain(const Path& folder);

}  // namespace cudapick
