#pragma once

#include <map>

#include "util/text.hpp"

namespace cudapick {

using CMakeValues = std::map<std::string, std::string>;

struct CMakeArguments {
  enum class Job { configure, build, other };
  Job job = Job::configure;
  /// Empty when a preset decides it.
  Path build_folder;
  /// Empty when it is not named.
  Path source_folder;
  bool has_preset = false;
  bool is_fresh = false;
  CMakeValues definitions;
};

CMakeArguments parse_cmake_arguments(const Strings& arguments);

}  // namespace cudapick
