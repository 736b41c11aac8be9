#pragma once

#include "cudapick/inventory.hpp"
#include "util/text.hpp"

namespace cudapick {

/// What follows from the way in which a toolkit was packaged.
struct LayoutKind {
  Layout layout = Layout::other;
  /// As JSON and messages spell it.
  std::string name;
  /// Its nvcc is on PATH without anyone having chosen it.
  bool is_distributions = false;
  /// Everything in its root is the toolkit's.
  bool owns_root = false;
  /// It is made of packages whose records tell their releases.
  bool has_package_records = false;
  /// How many folders above the root lies the one that also holds the libraries which came with it.
  int shipment_depth = 0;
};

const std::vector<LayoutKind>& layout_kinds();
const LayoutKind& layout_kind(Layout layout);

/// Where builds look for a toolkit by themselves, best first.
const std::vector<Path>& default_roots();

}  // namespace cudapick
