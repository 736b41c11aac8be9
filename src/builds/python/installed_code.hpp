#pragma once

#include "builds/python/surroundings.hpp"

// pip and uv say nothing when they keep an installed package, or when one brings a binary that was built elsewhere.
namespace cudapick {

/// For each `.dist-info` folder, a stamp that changes when the package is installed again.
using PackageStamps = std::map<Path, std::string>;

PackageStamps stamp_packages(Machine& machine, const Path& folder);

/// Reads the GPU code of what the command installed into `folder`, and of what it asked for and found installed.
std::vector<Finding> check_installed_code(Machine& machine, const PythonCommand& command, const Toolchain& toolchain,
                                          const Path& folder, const PackageStamps& before);

}  // namespace cudapick
