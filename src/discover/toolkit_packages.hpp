#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// A wheel or a conda package that one of nvcc's own phases comes from.
struct ToolkitPackage {
  std::string name;
  Version release;

  [[nodiscard]] std::string description() const { return formatted("{} is from CUDA {}", name, release); }
};

/// They must all be of nvcc's release, and only their records tell.
std::vector<ToolkitPackage> packages_of_other_releases(Machine& machine, const Toolkit& toolkit);
/// A phrase that says so; empty when there are none.
std::string describe_unequal_packages(Machine& machine, const Toolkit& toolkit);

}  // namespace cudapick
