#pragma once

#include <string_view>

namespace cudapick {

/// The file of src/preload, as the build made it.
std::string_view watcher_bytes();

}  // namespace cudapick
