#pragma once

#include "catalog/libraries.hpp"
#include "request/needs.hpp"

// The commands that install what is missing, in this distribution's package names.
namespace cudapick {

/// `sudo apt install g++-12`: the newest GCC that this release offers and the toolkit admits. Empty if it has none.
std::string gcc_install_command(const System& system, const Toolkit& toolkit,
                                const std::vector<Compiler>& installed = {});
/// Empty unless the distribution has a toolkit of its own that suits the driver, the GPUs and the request.
std::string toolkit_install_command(const Inventory& inventory, const Needs& needs);
/// Empty unless the packages are sure to be for that CUDA.
std::string library_install_command(const System& system, const LibraryKind& kind, int cuda_major);

/// A sentence that offers the system's command, if there is one, and `cudapick install` with these flags.
std::string install_remedy(const std::string& what, const std::string& system_command, const std::string& flags);

}  // namespace cudapick
