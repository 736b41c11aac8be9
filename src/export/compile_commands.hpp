#pragma once

#include <map>

#include "machine/machine.hpp"

namespace cudapick {

/// The files that nvcc compiles, relative to the project, each with its `-I` and `-isystem` flags as Clang takes them.
using NvccSources = std::map<Path, Strings>;

/// From the compile_commands.json in a project's folder or in a build folder there. Empty when there is none.
NvccSources find_nvcc_sources(Machine& machine, const Path& project);
/// Entries that cannot be understood are passed over.
NvccSources nvcc_sources_in(Platform& platform, std::string_view commands, const Path& project);

}  // namespace cudapick
