#pragma once

#include "catalog/libraries.hpp"
#include "cudapick/inventory.hpp"

namespace cudapick {

/// A family of distributions that share a package manager and package names.
struct PackageFamily {
  /// IDs of os-release.
  Strings systems;
  std::string install;
  /// `{}` stands for the packages, which may be there already or not.
  std::string reinstall;
  /// The toolkit in NVIDIA's own repository, where `{}` stands for `12-4`.
  std::string nvidia_toolkit;
  /// The distribution's own toolkit; empty where it has none.
  std::string own_toolkit;
  std::string SystemPackages::*libraries = nullptr;
  /// Whether a package's version may be given with `*`.
  bool takes_patterns = false;
};

/// The GCCs that can be installed beside the default one.
struct GccOffer {
  int oldest;
  int newest;
  /// `{}` stands for the major.
  const char* package;
};

/// The distribution's own toolkit, and the GPUs that it has machine code for. Unknown where it has none.
struct ToolkitOffer {
  Version release;
  int oldest_architecture = 0;
  int newest_architecture = 0;
};

struct DistributionRelease {
  /// An ID of os-release, and the first release for which the row holds.
  const char* system;
  Version since;
  const char* codename;
  GccOffer gcc;
  ToolkitOffer toolkit;
};

/// Null for a system that is not known.
const PackageFamily* package_family(const System& system);
/// For a derived distribution, the release that it is built on.
const DistributionRelease* distribution_release(const System& system);

}  // namespace cudapick
