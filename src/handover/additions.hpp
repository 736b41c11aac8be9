#pragma once

#include "handover/file_tree.hpp"

// What a view holds beyond the toolkit's own files.
namespace cudapick {

/// The view's folders, from its root.
struct ViewFolders {
  Path headers;
  Path libraries;
};

/// The components that lie outside the toolkit. Call it first, so that they take the place of the toolkit's.
void join_added_components(Machine& machine, const Toolkit& toolkit, const ViewFolders& folders, FileTree& tree);

/// Call it after the toolkit's own files: the libraries that added components load, and what an installed toolkit has
/// and wheels lack.
void fill_toolkit_gaps(Machine& machine, const Toolchain& toolchain, const ViewFolders& folders, FileTree& tree);

/// The functions that the driver's libraries have, by the names under which programs link them.
Strings driver_functions(std::string_view header);

}  // namespace cudapick
