#pragma once

#include <string>

namespace cudapick {

std::string with_line_end(const std::string& text);

/// Puts the block in place of an earlier one, or else first, so that the user's own lines have the last word.
std::string with_block(const std::string& block, const std::string& existing, const std::string& separator = "");

}  // namespace cudapick
