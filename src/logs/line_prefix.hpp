#pragma once

#include <string_view>

namespace cudapick {

/// The length of the terminal escape sequence that starts the text, also where pasting lost its ESC; else 0.
size_t escape_length(std::string_view text);

/// The length of what pip, Cargo, Docker, MSBuild, CI or a chat put at the start of this line.
size_t prefix_length(std::string_view line);

}  // namespace cudapick
