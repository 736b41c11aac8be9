#pragma once

#include "util/text.hpp"

// Writing to a file of the user's, which is more than its name: links, owner and permissions belong to it.
namespace cudapick {

/// The file that a typed path leads to, through links and `..`, whether or not it exists.
Path destination_of(const Path& typed);

/// Writes into the file itself. On a full disk it keeps what it held. Throws an Error when it cannot be written.
void write_user_file(const Path& typed, std::string_view bytes);

/// Has `edit` make a file's new text from its present one, which is empty for a new file. `edit` sees UTF-8 with line
/// feeds, and the file keeps its BOM and its line ends. Returns whether it changed.
bool edit_user_file(const Path& typed, size_t limit, const std::function<std::string(const std::string&)>& edit);

}  // namespace cudapick
