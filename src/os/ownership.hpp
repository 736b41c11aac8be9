#pragma once

#include "cudapick/types.hpp"

// Root may run with a user's HOME, as under `sudo -E`. What it then makes in that user's folders must be the user's.
namespace cudapick {

/// `create_directories`, with `give_to_folder_owner` for each new folder.
void make_folders(const Path& folder, std::error_code& error);

/// Gives something that root has just made to the owner of the folder that it lies in. For other accounts, and in a
/// folder that everyone can write to, it does nothing.
void give_to_folder_owner(const Path& path);
/// The same for all that another program has made below a folder.
void give_contents_to_owner(const Path& folder);

}  // namespace cudapick
