#pragma once

#include <string>

#include "cudapick/toolchain.hpp"

// What parts are called in messages.
namespace cudapick {

/// `GCC`
std::string title(Family family);
/// `GCC 12.2.0`
std::string title(const Compiler& compiler);
/// `CUDA 12.4`
std::string title(const Toolkit& toolkit);
/// `NCCL 2.26.5`
std::string title(const Library& library);
/// `Found CUDA Toolkit v12.4.131 (using GCC 12.2.0)`
std::string found_line(const Toolchain& toolchain);

}  // namespace cudapick
