#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"

namespace cudapick {

/// An installed PyTorch, as its files describe it.
struct Torch {
  Path folder;
  /// `2.6.0+cu124`
  std::string version;
  /// Unknown for a CPU or ROCm build.
  Version cuda;
  /// The prefixes of the cuDNN and NCCL that it loads, where they have headers.
  std::map<std::string, Path> libraries;
};

/// The torch that the request's Python would import, or else the active environment's or PATH's. It is never imported.
std::optional<Torch> find_torch(Machine& machine, const Needs& needs);

}  // namespace cudapick
