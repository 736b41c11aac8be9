#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// The nvcc that a path leads to through links, scripts and views, in a folder spelled without links. This path
/// identifies a toolkit. Empty when there is no such program, or only ccache under nvcc's name.
Path locate_nvcc(Machine& machine, const Path& path);

/// The nvcc of a toolkit that a user named by its root, by a folder in it or by nvcc itself. Not followed further.
Path nvcc_named_by(Machine& machine, const Path& path);

/// Whether running this path gives the toolkit in working order. A bare link to nvcc misses nvcc.profile.
bool runs_toolkit(Machine& machine, const Path& path, const Toolkit& toolkit);

/// Where a view keeps the link to the toolkit's nvcc, relative to its root.
inline constexpr const char* k_view_nvcc = "libexec/nvcc";

}  // namespace cudapick
