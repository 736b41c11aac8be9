#pragma once

#include <string>
#include <vector>

#include "cudapick/toolchain.hpp"

namespace cudapick {

/// Which part to exchange after a failed trial.
enum class Blame { host, toolkit, project_compiler, library };

struct TrialResult {
  Verdict verdict = Verdict::unproved;
  Blame blame = Blame::host;
  /// The library's name, when one is to blame.
  std::string library;
  /// The finding's code and the telling line, unless it works.
  Code code;
  std::string evidence;
  /// Functions that the toolkit and the C library declare differently.
  std::vector<std::string> clashing_functions;
  double seconds = 0;
  bool was_started = false;
};

}  // namespace cudapick
