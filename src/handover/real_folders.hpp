#pragma once

#include "cudapick/toolchain.hpp"
#include "machine/machine.hpp"

// A build may see a view, but what it installs is for other accounts and machines.
namespace cudapick {

/// The text of a CMake or pkg-config file, with each path into the view exchanged for the real file or folders. One
/// stays where nothing real would do the same. `has_lists` says that the text is an export, whose paths are lists.
std::string with_real_folders(Machine& machine, const Toolchain& toolchain, const std::string& text, bool has_lists);

/// Does that to the files of a build folder that are to be installed. `index` lists them in quotes, and may lead to
/// more of CMake's install scripts. Returns a warning if one still names the view.
std::vector<Finding> name_real_folders(Machine& machine, const Toolchain& toolchain, const Path& folder,
                                       const Path& index);

}  // namespace cudapick
