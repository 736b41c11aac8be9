#pragma once

#include "session/session.hpp"

namespace cudapick {

/// Nodes of a partition that Slurm's settings do not tell apart.
struct NodeKind {
  /// What a job must ask for to see one GPU of each type: `gpu:a100:1`. Empty where Slurm manages no GPU.
  std::string gpus;
  Strings nodes;
  /// Whether any of them takes jobs.
  bool is_up = false;
};

/// From `sinfo`'s lines of node, resources, features, processors and state. Where some nodes have GPUs, only those.
std::vector<NodeKind> parse_node_kinds(std::string_view listing);

/// A description of each kind of GPU node, from a short job on it. They are remembered for a day.
/// Throws an Error when Slurm refuses a job or does not start it in time.
Strings describe_partition(Machine& machine, const std::string& partition, const SessionOptions& options);

}  // namespace cudapick
