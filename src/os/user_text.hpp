#pragma once

#include "util/text.hpp"

namespace cudapick {

/// The text of a file that a user saved, or of standard input for `-`, as UTF-8 without a BOM.
/// Throws an Error when it cannot be read or is larger than `limit`.
std::string read_user_text(const Path& file, size_t limit);

}  // namespace cudapick
