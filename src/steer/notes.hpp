#pragma once

#include <set>

#include "util/text.hpp"

namespace cudapick {

/// What steering changed that the user is to hear of.
struct Notes {
  /// Architectures, as `sm_70`.
  std::set<std::string> dropped;
  std::set<std::string> added;
  /// The targets of files that are only for particular or newer GPUs.
  std::set<std::string> left;
  /// Each a whole clause, such as `g++-14 was replaced by ...`.
  std::set<std::string> replacements;

  [[nodiscard]] bool empty() const { return dropped.empty() && added.empty() && left.empty() && replacements.empty(); }
  void merge(Notes other) {
    dropped.merge(other.dropped);
    added.merge(other.added);
    left.merge(other.left);
    replacements.merge(other.replacements);
  }
};

}  // namespace cudapick
