#pragma once

#include "builds/graph/build_graph.hpp"

namespace cudapick {

/// From the .tlog files in and below a folder, where MSBuild records what each of its tools read and wrote.
BuildGraph read_msbuild_graph(const Path& folder);

}  // namespace cudapick
