#pragma once

#include "steer/command_line.hpp"

namespace cudapick {

/// What a command of nvcc or of a C or C++ compiler makes.
struct Job {
  /// As they are spelled.
  Strings sources;
  bool has_cuda_sources = false;
  /// It only preprocesses, checks or describes.
  bool makes_nothing = false;
  bool links = false;
  /// Absolute.
  std::vector<Path> outputs;
};

Job job_of(const CommandLine& command);

}  // namespace cudapick
