#pragma once

#include "handover/activation.hpp"
#include "session/session.hpp"

namespace cudapick {

/// The request with its snapshots and Slurm partitions replaced by descriptions of their machines. Only the strongest
/// origin's targets are kept. The variables are taken from `own`.
Request with_described_targets(Request request, const Deactivated& own, const SessionOptions& options);

}  // namespace cudapick
