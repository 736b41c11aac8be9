#pragma once

#include "discover/torch.hpp"
#include "model/trial_result.hpp"

namespace cudapick {

/// Preprocesses torch's CUDA header and Python.h under the hand-over, as a .cu file and as a .cpp file. Parsing them
/// would take eight times as long. A header that is not found gives the code `cuda_headers_not_found`.
TrialResult try_torch_headers(Machine& machine, const Toolchain& toolchain, const Framework& torch);

}  // namespace cudapick
