#pragma once

#include "builds/cmake/arguments.hpp"
#include "cudapick/request.hpp"

namespace cudapick {

/// Adds what CMake variables such as CMAKE_CUDA_COMPILER ask for to a request, as the command's own pins.
Request request_from_cmake(Request request, const CMakeValues& definitions);

}  // namespace cudapick
