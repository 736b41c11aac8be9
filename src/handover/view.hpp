#pragma once

#include "handover/file_tree.hpp"
#include "handover/survey.hpp"

namespace cudapick {

/// The view's headers once more, in a folder of their own. GCC ignores `-I` for a folder that is also `-isystem`.
inline constexpr const char* k_view_first_headers = "include-first";
/// Only the C++ runtime that the toolchain needs.
inline constexpr const char* k_view_runtime = "cxx-runtime";

/// Flags that put the view's headers ahead of another toolkit's, wherever a command names that folder.
Strings headers_over(const Path& view, const Path& other_headers);

/// The toolkit and its libraries in NVIDIA's classic layout. All but bin/nvcc, which is the launcher.
FileTree plan_view(Machine& machine, const Toolchain& toolchain, const Survey& survey);

}  // namespace cudapick
