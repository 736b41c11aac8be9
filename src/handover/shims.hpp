#pragma once

#include "handover/handover.hpp"

namespace cudapick {

/// A folder with a stand-in for each of `cmake` and `meson` that is on PATH; empty when neither is.
Path plan_shims(Machine& machine, HandoverPlan& plan);

/// A script that runs `builder`, such as ninja, with the toolkit first on PATH and in CUDA_ROOT.
Path write_build_launcher(Machine& machine, const Handover& handover, const Path& builder);

}  // namespace cudapick
