#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// Why programs and shared objects would not run on the targets: their GPU code, CUDA release, processor and C
/// libraries. A file without CUDA may be one of the build's own tools, so it gets at most a warning. Files that are
/// gone or are not ELF are passed over.
std::vector<Finding> check_against_targets(Machine& machine, const std::vector<Path>& files,
                                           const std::vector<Target>& targets);

/// The same for an audit's binaries, into its report.
void hold_against_targets(Machine& machine, AuditReport& report, const std::vector<Target>& targets);

}  // namespace cudapick
