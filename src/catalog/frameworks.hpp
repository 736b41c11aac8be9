#pragma once

#include "util/text.hpp"

namespace cudapick {

/// A Python framework that `--for` takes.
struct FrameworkKind {
  /// Its module and its distribution.
  std::string name;
  Strings other_names;
  /// A pattern for the distribution that holds its CUDA code, with the CUDA major as its group. Empty for torch, which
  /// tells its own release.
  std::string cuda_package;
  /// What to ask pip for.
  std::string requirement;
};

const std::vector<FrameworkKind>& framework_kinds();
/// By any of its names, in any letter case.
const FrameworkKind* find_framework_kind(std::string_view name);

}  // namespace cudapick
