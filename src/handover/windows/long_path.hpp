#pragma once

#include "machine/machine.hpp"

// nvcc adds to PATH and starts its tools through cmd, which ignores a variable that is too long.
namespace cudapick::windows {

/// How many characters of PATH still leave nvcc its room.
size_t longest_path_for(const Toolchain& toolchain);

/// A value of PATH that finds the same programs, and is no longer than `limit` if that can be done.
std::string shortened_path(Machine& machine, const std::string& value, size_t limit);

}  // namespace cudapick::windows
