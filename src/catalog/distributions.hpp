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
};

/// The GCCs that one release of a distribution offers.
struct GccOffer {
  /// An ID of os-release, and the first release for which the row holds.
  const char* system;
  Version since;
  int oldest;
  int newest;
  /// `{}` stands for the major.
  const char* package;
};

/// Null for a system that is not known.
const PackageFamily* package_family(const System& system);
const GccOffer* gcc_offer(const System& system);

}  // namespace cudapick
