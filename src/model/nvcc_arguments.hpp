#pragma once

#include "util/text.hpp"

namespace cudapick {

/// One option of a tool's command with its value, or one input file.
struct Argument {
  /// Empty for an input file.
  std::string option;
  std::string value;
  /// The words that it takes up. The value is the end of the last one.
  size_t first = 0;
  size_t last = 0;
};

/// Each option under its short name, however it was spelled. Options files are not followed.
std::vector<Argument> nvcc_arguments(const Strings& words);

/// The items of a value such as `a,b` or `[a,b]`.
Strings nvcc_list(std::string_view value);

}  // namespace cudapick
