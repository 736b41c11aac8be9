#pragma once

#include "discover/places/places.hpp"

namespace cudapick {

/// Every copy of the named libraries, unusable ones included.
std::vector<Library> find_libraries(Machine& machine, const Needs& needs, const Places& places,
                                    const std::vector<Toolkit>& toolkits, const Strings& names);

}  // namespace cudapick
