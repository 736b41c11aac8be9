#pragma once

#include "model/trial_result.hpp"
#include "os/process.hpp"

namespace cudapick {

enum class Step { compile_cuda, compile_cxx, link_by_nvcc, link_by_project, start };

/// Throws when a step failed for a reason that may pass, such as a full disk. That is no verdict on the toolchain.
void throw_if_transient(const ProcessResult& result);

/// Reads a failed step's output for the cause, and for the part to exchange.
TrialResult failed_trial(Step step, const ProcessResult& result, const Toolchain& toolchain);

}  // namespace cudapick
