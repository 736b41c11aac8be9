#pragma once

#include "discover/framework.hpp"

namespace cudapick {

/// The torch that the request's Python would import, or else the active environment's, `.venv`'s or PATH's.
std::optional<Framework> find_torch(Machine& machine, const Needs& needs);
/// Only its folder, version and CUDA release.
std::optional<Framework> read_torch(Machine& machine, const PythonEnvironment& python);

/// What torch's headers and its extension builder ask of a build.
struct TorchDemands {
  /// The oldest C++ standard that its headers take.
  std::optional<int> standard;
  CompilerBounds gcc;
  CompilerBounds clang;
  /// The toolkit's components that its usual CUDA header includes.
  Strings components;
};

/// Below torch's `include`.
inline constexpr const char* k_torch_cuda_header = "ATen/cuda/CUDAContext.h";

/// With a toolkit of this release. There are none for a framework that has no such files.
TorchDemands read_torch_demands(Machine& machine, const Framework& torch, const Version& release);

}  // namespace cudapick
