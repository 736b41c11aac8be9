#include "discover/toolkit_packages.hpp"

#include "catalog/layouts.hpp"

namespace cudapick {

std::vector<ToolkitPackage> packages_of_other_releases(Machine& machine, const Toolkit& toolkit) {
  static const Pattern k_record(
      R"((nvidia_(?:cuda_(?:nvcc|crt|runtime)|nvvm)|cuda-(?:nvcc|nvvm|crt)-(?:tools|impl))-(\d+\.\d+)[\d.]*(?:\.dist-info|-.*\.json))");
  std::vector<ToolkitPackage> packages;
  if (!layout_kind(toolkit.layout).has_package_records || toolkit.nvcc.empty() || !toolkit.version.known())
    return packages;
  const Path records =
      toolkit.layout == Layout::wheels ? toolkit.root.parent_path().parent_path() : toolkit.root / "conda-meta";
  for (const std::string& name : machine.names(records)) {
    const auto record = k_record.match(name);
    const auto release = record ? Version::parse((*record)[1]) : std::nullopt;
    if (record && release && *release != toolkit.version.release())
      packages.push_back({replaced((*record)[0], "_", "-"), *release});
  }
  return packages;
}

std::string describe_unequal_packages(Machine& machine, const Toolkit& toolkit) {
  const Strings others = mapped(packages_of_other_releases(machine, toolkit), &ToolkitPackage::description);
  if (others.empty()) return "";
  return formatted("its {} are of unequal releases: nvcc is from CUDA {}, but {}",
                   toolkit.layout == Layout::wheels ? "wheels" : "packages", toolkit.version.release(),
                   listed(others, "and"));
}

}  // namespace cudapick
