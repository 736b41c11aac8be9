#pragma once

#include "cudapick/inventory.hpp"

namespace cudapick {

/// A machine that is built for. What is empty or unknown demands nothing.
struct Target {
  /// `server.json`, `slurm:gpu`
  std::string name;
  std::string processor;
  /// Its GPUs, ascending. 86 stands for sm_86.
  std::vector<int> architectures;
  /// The newest CUDA release that its driver fully supports.
  Version cuda;
  Version glibc;
  CxxRuntime runtime;

  /// For the rules that judge by a driver. One that is not known is taken to be new enough.
  [[nodiscard]] Driver driver() const;
};

/// The machine that a snapshot shows.
Target target_of(const Inventory& snapshot, std::string name);

}  // namespace cudapick
