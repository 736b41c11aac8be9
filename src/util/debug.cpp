#include "util/debug.hpp"

#include <cstdio>
#include <cstdlib>

namespace cudapick {

bool logs_debug() {
  static const bool k_is_on = [] {
    const char* level = std::getenv("CUDAPICK_LOG");
    return level != nullptr && lowercase(cleaned(level)) == "debug";
  }();
  return k_is_on;
}

void write_debug_line(const std::string& line) { std::fputs(("debug: " + line + "\n").c_str(), stderr); }

}  // namespace cudapick
