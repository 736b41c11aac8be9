#pragma once

#include "util/text.hpp"

// Messages are matched against squeezed text: lower case, with no spaces, line ends, quotes, colours or line prefixes.
// A message then reads the same however it was wrapped, indented or quoted. Paths are written with `/`, and a letter
// of a script other than Latin with `~`.
namespace cudapick {

/// Appends the squeezed text, and returns the number of line feeds passed.
size_t squeeze(std::string_view text, bool starts_line, std::string& squeezed);

/// For each byte of the squeezed text, its offset in `text`.
std::vector<uint32_t> squeezed_origins(std::string_view text, bool starts_line);

/// The lines without colours and prefixes, for people to read.
Strings readable_lines(std::string_view text);

}  // namespace cudapick
