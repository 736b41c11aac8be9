#pragma once

#include "builds/build_system.hpp"

namespace cudapick {

/// What the -D flags that configured a folder named.
OwnChoices own_cmake_choices(const Path& folder);

}  // namespace cudapick
