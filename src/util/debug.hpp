#pragma once

#include "util/text.hpp"

namespace cudapick {

/// Whether CUDAPICK_LOG is `debug`.
bool logs_debug();
void write_debug_line(const std::string& line);

/// Says on standard error what cudapick is doing and why, for those who asked.
template <class... Arguments>
void debug(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  if (logs_debug()) write_debug_line(formatted(pattern, arguments...));
}

}  // namespace cudapick
