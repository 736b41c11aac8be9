#pragma once

#include "builds/graph/build_graph.hpp"

namespace cudapick {

/// In a folder without build files, gives each program and shared object the loose objects that went into it. Their
/// symbol tables, GPU code and times tell that; an object that only lies nearby is not counted.
void find_linked_objects(BuildGraph& graph);

}  // namespace cudapick
