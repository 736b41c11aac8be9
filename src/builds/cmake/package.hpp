#pragma once

#include "builds/cmake/arguments.hpp"
#include "session/session.hpp"

// What find_package(CudaPick) and find_nccl ask, from inside a configure.
namespace cudapick {

/// The outcome of one call.
struct PackageAnswer {
  Answer answer;
  /// CMake code that applies it; empty when there is no toolchain.
  std::string code;
};

/// `variables` are those that the calling CMake code sees. They name the job too, in `CudaPick_JOB`.
PackageAnswer answer_cmake_package(const CMakeValues& variables, SessionOptions options);

}  // namespace cudapick
