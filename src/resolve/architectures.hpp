#pragma once

#include "model/architecture_spelling.hpp"
#include "request/needs.hpp"

namespace cudapick {

/// Why a toolkit cannot compile for an architecture; empty when it can.
std::string why_not_compilable(const Toolkit& toolkit, const Architecture& architecture);

/// How a toolkit's output fares on this machine's driver and GPUs.
struct GpuFit {
  /// Why it cannot run here, if it cannot.
  std::optional<Finding> obstacle;
  /// Machine code that must be built, because the driver would not load this toolkit's PTX.
  std::vector<Architecture> required;
};

GpuFit gpu_fit(const Toolkit& toolkit, const std::optional<Driver>& driver);

/// False when the architectures that were named show that the build is for other machines.
bool is_meant_to_run_here(const Needs& needs, const std::optional<Driver>& driver);

}  // namespace cudapick
