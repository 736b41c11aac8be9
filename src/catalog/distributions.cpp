#include "catalog/distributions.hpp"

namespace cudapick {

namespace {

/// Its own ID, then those that it is derived from.
Strings ids_of(const System& system) { return split(system.id + " " + system.like, " "); }

const std::vector<DistributionRelease>& distribution_releases() {
  static const std::vector<DistributionRelease> k_releases = {
      {"ubuntu", {{26}}, "resolute", {11, 15, "g++-{}"}, {{{12, 4}}, 50, 90}},
      {"ubuntu", {{24}}, "noble", {9, 14, "g++-{}"}, {{{12, 0}}, 50, 90}},
      {"ubuntu", {{22}}, "jammy", {9, 12, "g++-{}"}, {{{11, 5}}, 35, 86}},
      {"ubuntu", {{20}}, "focal", {7, 10, "g++-{}"}, {{{10, 1}}, 30, 75}},
      {"ubuntu", {{18}}, "bionic", {5, 8, "g++-{}"}, {{{9, 1}}, 30, 70}},
      {"debian", {{13}}, "trixie", {12, 14, "g++-{}"}, {{{12, 4}}, 50, 90}},
      {"debian", {{12}}, "bookworm", {11, 12, "g++-{}"}, {{{11, 8}}, 35, 90}},
      {"debian", {{11}}, "bullseye", {9, 10, "g++-{}"}, {{{11, 2}}, 35, 86}},
      {"debian", {{10}}, "buster", {7, 8, "g++-{}"}, {{{9, 2}}, 30, 70}},
      {"debian", {}, "kali-rolling", {12, 15, "g++-{}"}, {{{12, 4}}, 50, 90}},
      {"rhel", {{10}}, "", {15, 15, "gcc-toolset-{}-gcc-c++"}},
      {"rhel", {{9}}, "", {12, 14, "gcc-toolset-{}-gcc-c++"}},
      {"rhel", {{8}}, "", {9, 14, "gcc-toolset-{}-gcc-c++"}},
      {"fedora", {{42}}, "", {14, 14, "gcc{}-c++"}},
      {"fedora", {{41}}, "", {13, 13, "gcc{}-c++"}},
      {"suse", {}, "", {7, 14, "gcc{}-c++"}},
      {"arch", {}, "", {14, 14, "gcc{}"}, {{{13, 0}}, 75, 121}},
  };
  return k_releases;
}

}  // namespace

const PackageFamily* package_family(const System& system) {
  static const std::string k_rpm_toolkit = "cuda-nvcc-{} cuda-cudart-devel-{} cuda-toolkit-{}";
  static const std::vector<PackageFamily> k_families = {
      {{"debian", "ubuntu"},
       "sudo apt install",
       "sudo apt install --reinstall {}",
       "cuda-nvcc-{} cuda-cudart-dev-{} cuda-toolkit-{}",
       "nvidia-cuda-toolkit",
       &SystemPackages::deb,
       true},
      {{"rhel", "fedora"},
       "sudo dnf install",
       "sudo dnf install {} && sudo dnf reinstall {}",
       k_rpm_toolkit,
       "",
       &SystemPackages::rpm,
       true},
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

const DistributionRelease* distribution_release(const System& system) {
  const auto is_built_on = [&](const DistributionRelease& release) {
    return has(ids_of(system), release.system) && !system.codename.empty() && system.codename == release.codename;
  };
  const auto& releases = distribution_releases();
  if (const auto base = std::ranges::find_if(releases, is_built_on); base != releases.end()) return &*base;
  for (const std::string& id : ids_of(system)) {
    // A derived distribution numbers its releases in its own way, except for RHEL's rebuilds.
    const bool has_same_numbers = id == system.id || id == "rhel";
    const bool is_rolling = id == "arch" || id == "suse";
    for (const DistributionRelease& release : releases) {
      if (id == release.system && (is_rolling || (has_same_numbers && system.version >= release.since)))
        return &release;
    }
  }
  return nullptr;
}

}  // namespace cudapick
