#pragma once

#include "machine/machine.hpp"
#include "model/target.hpp"

namespace cudapick {

/// Why programs and shared objects would not run on the targets: their GPU code, CUDA release, processor and C
/// libraries. A file without CUDA may be one of the build's own tools, so it gets at most a warning. Files that are
/// gone or are not ELF are passed over.
std::vector<Finding> check_against_targets(Machine& machine, const std::vector<Path>& files,
                                           const std::vector<Target>& targets);

}  // namespace cudapick
