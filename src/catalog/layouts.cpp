#include "catalog/layouts.hpp"

namespace cudapick {

const std::vector<LayoutKind>& layout_kinds() {
  static const std::vector<LayoutKind> k_kinds = {
      {Layout::other, "other"},
      {.layout = Layout::nvidia, .name = "nvidia", .owns_root = true},
      {.layout = Layout::debian, .name = "debian", .is_distributions = true},
      {.layout = Layout::fedora, .name = "fedora", .is_distributions = true},
      {.layout = Layout::conda, .name = "conda", .has_package_records = true},
      {.layout = Layout::wheels, .name = "wheels", .has_package_records = true, .shipment_depth = 1},
      {.layout = Layout::hpc_sdk, .name = "hpc-sdk", .owns_root = true, .shipment_depth = 2},
      {Layout::nix, "nix"},
  };
  return k_kinds;
}

const LayoutKind& layout_kind(Layout layout) { return *std::ranges::find(layout_kinds(), layout, &LayoutKind::layout); }

const std::vector<Path>& default_roots() {
  static const std::vector<Path> k_roots = {"/usr/local/cuda", "/opt/cuda"};
  return k_roots;
}

}  // namespace cudapick
