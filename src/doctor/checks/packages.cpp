#include "catalog/codes.hpp"
#include "discover/toolkit_packages.hpp"
#include "doctor/checks/checks.hpp"
#include "resolve/mending.hpp"

namespace cudapick {

std::vector<Finding> check_packages(const Examination& examination) {
  std::vector<Finding> findings;
  if (examination.machine == nullptr) return findings;
  for (const Toolkit& toolkit : examination.inventory.toolkits) {
    const std::vector<ToolkitPackage> skewed = packages_of_other_releases(*examination.machine, toolkit);
    if (skewed.empty()) continue;
    const bool has_newer_generator = std::ranges::any_of(skewed, [&](const ToolkitPackage& package) {
      return contains(package.name, "nvvm") && package.release > toolkit.version.release();
    });
    findings.push_back({has_newer_generator ? code::ptxas_too_old : code::toolkits_mixed, Severity::error,
                        formatted("the packages of the toolkit at {} are not all of its nvcc's release, CUDA {}",
                                  toolkit.root, toolkit.version.release()),
                        how_to_mend(examination.inventory.system, toolkit),
                        mapped(skewed, &ToolkitPackage::description)});
  }
  return findings;
}

}  // namespace cudapick
