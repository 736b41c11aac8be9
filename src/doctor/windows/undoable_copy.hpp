#pragma once

#include "util/text.hpp"

// The record of a copy lies in the target folder, so that any account can undo it and none can forge it unelevated.
namespace cudapick::windows {

struct CopiedFile {
  std::string name;
  std::string digest;
};

struct CopyRecord {
  Path target;
  /// Holds `old`, with what was replaced, and `new`, with what has yet to be moved into place.
  Path folder;
  /// Empty when the copy ended before it had changed anything.
  std::vector<CopiedFile> files;
  bool is_complete = false;
};

/// Puts the files into `target` in their order, or, if that fails or is interrupted, leaves it as it was. What a
/// killed process left is taken back first. Throws std::system_error.
void copy_undoably(const std::vector<Path>& files, const Path& target);

/// The latest first.
std::vector<CopyRecord> copy_records(const Path& target);

/// A file that something else has changed since is left alone.
void undo_copy(const CopyRecord& record);
Strings describe_undoing(const CopyRecord& record);

}  // namespace cudapick::windows
