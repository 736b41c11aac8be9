#pragma once

#include "util/text.hpp"

// The folders that a command's own words name.
namespace cudapick {

/// The CMake or Meson folder that the command builds in. Empty when there is none.
Path build_folder_of(const Strings& command);

/// The CMake or Meson folder that holds a file, at any depth. Empty when there is none.
Path build_folder_above(const Path& file);

/// Where the project lies, as in `cmake -S p`, `make -C p` or `pip install p`. Empty when the words do not say.
Path project_folder_of(const Strings& command);

}  // namespace cudapick
