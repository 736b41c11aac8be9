#pragma once

#include <string>

namespace cudapick {

/// Every finding's entry, as Markdown.
std::string troubleshooting_page();

}  // namespace cudapick
