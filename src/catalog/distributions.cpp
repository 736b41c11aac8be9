#include "catalog/distributions.hpp"

namespace cudapick {

namespace {

/// Its own ID, then those that it is derived from.
Strings ids_of(const System& system) { return split(system.id + " " + system.like, " "); }

}  // namespace

const PackageFamily* package_family(const System& system) {
  static const std::string k_rpm_toolkit = "cuda-nvcc-{} cuda-cudart-devel-{} cuda-toolkit-{}";
  static const std::vector<PackageFamily> k_families = {
      {{"debian", "ubuntu"},
       "sudo apt install",
       "sudo apt install --reinstall {}",
       "cuda-nvcc-{} cuda-cudart-dev-{} cuda-toolkit-{}",
       "nvidia-cuda-toolkit",
       &SystemPackages::deb},
      {{"rhel", "fedora"},
       "sudo dnf install",
       "sudo dnf install {} && sudo dnf reinstall {}",
       k_rpm_toolkit,
       "",
       &SystemPackages::rpm},
      {{"suse"}, "sudo zypper install", "sudo zypper install --force {}", k_rpm_toolkit, "", &SystemPackages::rpm},
      {{"arch"}, "sudo pacman -S", "sudo pacman -S {}", "cuda", "cuda", &SystemPackages::pacman},
  };
  for (const std::string& id : ids_of(system)) {
    for (const PackageFamily& family : k_families) {
      if (has(family.systems, id)) return &family;
    }
  }
  return nullptr;
}

const GccOffer* gcc_offer(const System& system) {
  static const std::vector<GccOffer> k_gcc_offers = {
      {"ubuntu", {{26}}, 11, 15, "g++-{}"},
      {"ubuntu", {{24}}, 9, 14, "g++-{}"},
      {"ubuntu", {{22}}, 9, 12, "g++-{}"},
      {"ubuntu", {{20}}, 7, 10, "g++-{}"},
      {"ubuntu", {{18}}, 5, 8, "g++-{}"},
      {"debian", {{13}}, 12, 14, "g++-{}"},
      {"debian", {{12}}, 11, 12, "g++-{}"},
      {"debian", {{11}}, 9, 10, "g++-{}"},
      {"debian", {{10}}, 7, 8, "g++-{}"},
      {"debian", {}, 12, 15, "g++-{}"},
      {"rhel", {{10}}, 15, 15, "gcc-toolset-{}-gcc-c++"},
      {"rhel", {{9}}, 12, 14, "gcc-toolset-{}-gcc-c++"},
      {"rhel", {{8}}, 9, 14, "gcc-toolset-{}-gcc-c++"},
      {"fedora", {{42}}, 14, 14, "gcc{}-c++"},
      {"fedora", {{41}}, 13, 13, "gcc{}-c++"},
      {"suse", {}, 7, 14, "gcc{}-c++"},
      {"arch", {}, 14, 14, "gcc{}"},
  };
  for (const std::string& id : ids_of(system)) {
    // A derived distribution numbers its releases in its own way, except for RHEL's rebuilds.
    const bool same_numbers = id == system.id || id == "rhel";
    for (const GccOffer& offer : k_gcc_offers) {
      if (id == offer.system && (!same_numbers || system.version >= offer.since)) return &offer;
    }
  }
  return nullptr;
}

}  // namespace cudapick
