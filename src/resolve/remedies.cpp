#include "resolve/remedies.hpp"

#include <climits>

#include "catalog/distributions.hpp"
#include "catalog/releases.hpp"

namespace cudapick {
std::string gcc_install_command(const System& system, const Toolkit& toolkit, const std::vector<Compiler>& installed) {
  const DistributionRelease* release = distribution_release(system);
  if (release == nullptr) return "";
  const GccOffer* offer = &release->gcc;
  for (int major = offer->newest; major >= offer->oldest; --major) {
    const bool is_there = std::ranges::any_of(installed, [&](const Compiler& compiler) {
      return compiler.family == Family::gcc && compiler.version.major() == major && compiler.defects.empty();
    });
    if (toolkit.gcc.admits(major) && !is_there)
      return package_family(system)->install + " " + replaced(offer->package, "{}", std::to_string(major));
  }
  return "";
}

std::string toolkit_install_command(const Inventory& inventory, const Needs& needs) {
  const DistributionRelease* release = distribution_release(inventory.system);
  if (release == nullptr || !release->toolkit.release.known()) return "";
  const ToolkitOffer& offer = release->toolkit;
  std::vector<int> wanted;
  if (inventory.driver) wanted = mapped(inventory.driver->gpus, &Gpu::architecture);
  for (const auto& list : {needs.architectures, needs.project_architectures})
    append(wanted, mapped(list.value_or(ArchitectureList{}).named, &Architecture::number));
  const auto is_served = [&](int number) {
    return number >= offer.oldest_architecture && number <= offer.newest_architecture;
  };
  const bool suits = std::ranges::all_of(wanted, is_served) &&
                     (!inventory.driver || driver_runs(inventory.driver->cuda, offer.release)) &&
                     needs.standard.value_or(0) <= newest_standard(offer.release).value_or(INT_MAX);
  const PackageFamily* family = package_family(inventory.system);
  return suits ? family->install + " " + family->own_toolkit : "";
}

std::string library_install_command(const System& system, const LibraryKind& kind, int cuda_major) {
  const PackageFamily* family = package_family(system);
  const std::string packages = family == nullptr ? "" : kind.system_packages.*family->libraries;
  if (packages.empty() || (contains(packages, "*") && !family->takes_patterns)) return "";
  // One that does not name the major is built for the distribution's own toolkit.
  const DistributionRelease* release = distribution_release(system);
  if (!contains(packages, "{}") && (release == nullptr || release->toolkit.release.major() != cuda_major)) return "";
  return family->install + " " + replaced(packages, "{}", std::to_string(cuda_major));
}

std::string install_remedy(const std::string& what, const std::string& system_command, const std::string& flags) {
  const std::string own = formatted("`cudapick install{}{}`", flags.empty() ? "" : " ", flags);
  if (system_command.empty()) return formatted("install {} with {}", what, own);
  return formatted("install {} with `{}`, or without root with {}", what, system_command, own);
}

}  // namespace cudapick
