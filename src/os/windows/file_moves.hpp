#pragma once

#include "cudapick/types.hpp"

// Each throws a std::system_error that names the file.
namespace cudapick::windows {

/// Makes the folders. The copy keeps its times, is not read-only, and is on the disk when this returns.
void copy_file_to(const Path& from, const Path& to);

/// Replaces `to` in one step. Waits a few seconds for a virus scanner or an indexer to let go of it.
void move_file_to(const Path& from, const Path& to);

}  // namespace cudapick::windows
