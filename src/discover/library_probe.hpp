#pragma once

#include "catalog/libraries.hpp"
#include "machine/machine.hpp"

namespace cudapick {

/// Unknown when the folder has no header that tells.
Version version_in_headers(Machine& machine, const LibraryKind& kind, const Path& include_dir);

/// What a shared library or an archive says of itself: its version, its CUDA release and the runtime it needs.
Library examine_library_file(Machine& machine, const LibraryKind& kind, const Path& file);

/// Whether `archive` is the static form of this very library: the same version, built for the same CUDA.
bool is_static_form(Machine& machine, const Path& archive, const Library& library);

/// For the child process that `examine_library_file` starts: loads the library, and returns its two version numbers.
std::string ask_loaded_library(const LibraryKind& kind, const Path& file);

}  // namespace cudapick
