#pragma once

#include "request/needs.hpp"

// What the machines that are built for demand of a choice. Where there are any, this machine's driver has no say.
namespace cudapick {

/// The inventory as a choice is to see it: without the driver, if the build is for other machines.
Inventory as_builder(Inventory inventory, const Needs& needs);

/// Why the request cannot be met for the targets, whatever is installed.
std::optional<Finding> target_obstacle(const Needs& needs);

/// Why what is built with a part would not run on one of the targets.
std::optional<Finding> target_misfit(const Toolkit& toolkit, const Needs& needs);
std::optional<Finding> target_misfit(const Library& library, const Needs& needs);
std::optional<Finding> target_misfit(const Compiler& compiler, const Needs& needs);

/// Gives a draft the code that the targets' GPUs need, unless `--arch` has named it.
void add_target_architectures(Toolchain& draft, const Needs& needs);

/// Whether the project's compiler must give way to the host compiler, which alone links for the targets' glibc.
bool must_link_with_host(const Toolchain& draft, const Compiler& host, const Needs& needs);

/// Why a library would not run on a GPU that `--arch` names, or else on this machine's.
std::optional<Finding> gpu_code_misfit(const Library& library, const Inventory& inventory, const Needs& needs);

/// The versions to fetch of a library: those that were asked for, less those known to lack code for these GPUs.
VersionRange versions_with_gpu_code(const LibraryNeed& need, const Inventory& inventory, const Needs& needs);

/// What may keep a toolchain's output from running where it is meant to. Another choice may be free of it.
std::vector<Finding> running_caveats(const Toolchain& toolchain, const Inventory& inventory, const Needs& needs);

}  // namespace cudapick
