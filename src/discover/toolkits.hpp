#pragma once

#include "discover/places/places.hpp"

namespace cudapick {

/// Adds a warning to `findings` for each variable that had to be repaired or passed over.
std::vector<Toolkit> find_toolkits(Machine& machine, const Needs& needs, const Places& places, Reach reach,
                                   std::vector<Finding>& findings);

}  // namespace cudapick
