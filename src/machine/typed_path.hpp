#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// The paths that a value may mean, as people type it: quoted, with `~`, or several in a list.
std::vector<Path> typed_paths(Machine& machine, std::string_view value);

/// The prefix of a path that may end in `bin`, `include`, `lib` or `lib64`; on Windows also in `lib\x64` or cuDNN's
/// `bin\12.9\x64`.
Path without_subfolder(const Path& path);

/// A program and its arguments, from a value such as `ccache g++ -m64`. A path with spaces stays whole if it exists.
Strings typed_command(Machine& machine, std::string_view value);

/// ccache and its like, which run the next compiler of their name.
bool is_compiler_launcher(const Path& program);

/// The first program of that name on PATH that is not such a launcher in disguise.
Path program_behind_launchers(Machine& machine, const std::string& name);

}  // namespace cudapick
