#pragma once

#include "request/needs.hpp"

// A target is described in words: `sm_80 sm_90 driver=12.2 x86_64 glibc=2.28 @server.json`. A session turns snapshots
// and partitions into such descriptions at once, so that a request needs no file or job when a build hands it on.
namespace cudapick {

/// The machines that one value of `target` names: descriptions, files and `slurm:PARTITION`.
Strings target_items(std::string_view value);
bool is_target_description(std::string_view item);

/// Throws an Error for an item that is not a sound description.
std::vector<Target> parse_targets(const Setting& setting);
std::string description_of(const Target& target);
/// The files, partitions and descriptions that the user gave, for a command that repeats them.
Strings targets_as_typed(const Setting& setting);

/// Adds the request's targets and their processor, and spells `--arch native` out as their GPUs.
void add_targets(Needs& needs);

}  // namespace cudapick
