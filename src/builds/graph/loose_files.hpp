#pragma once

#include "builds/graph/build_graph.hpp"

namespace cudapick {

/// Shows the files in and below a folder, without those of tools and installed packages. False when it stopped at
/// `most`.
bool visit_loose_files(const Path& folder, size_t most, const std::function<void(const Path&)>& visit);
/// For a folder of neither build system: its objects and binaries, by their names and first bytes.
BuildGraph read_loose_files(const Path& folder);

}  // namespace cudapick
