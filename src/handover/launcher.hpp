#pragma once

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

namespace cudapick {

/// Where a view links to cudapick, which its launcher asks about a build's own `-ccbin`.
inline constexpr const char* k_view_program = "libexec/cudapick";

/// The view's bin/nvcc: a script that carries what no variable brings to every build.
std::string launcher_script(const Toolchain& toolchain, const Path& view, const Strings& link_flags);
/// The same with nothing carried.
std::string bare_launcher_script(const Path& view);

}  // namespace cudapick
