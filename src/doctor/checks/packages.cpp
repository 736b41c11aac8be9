#include "catalog/codes.hpp"
#include "catalog/layouts.hpp"
#include "catalog/libraries.hpp"
#include "doctor/checks/checks.hpp"
#include "resolve/mending.hpp"

namespace cudapick {
namespace {

/// The packages that nvcc's own phases come from must be of its release. Only their records tell.
void note_skew(const Examination& examination, const Toolkit& toolkit, std::vector<Finding>& findings) {
  static const Pattern k_record(
      R"((nvidia_(?:cuda_(?:nvcc|crt|runtime)|nvvm)|cuda-(?:nvcc|nvvm|crt)-(?:tools|impl))-(\d+\.\d+)[\d.]*(?:\.dist-info|-.*\.json))");
  const Path records =
      toolkit.layout == Layout::wheels ? toolkit.root.parent_path().parent_path() : toolkit.root / "conda-meta";
  Strings skewed;
  bool has_newer_generator = false;
  for (const std::string& name : examination.machine->names(records)) {
    const auto record = k_record.match(name);
    const auto release = record ? Version::parse((*record)[1]) : std::nullopt;
    if (!record || !release || *release == toolkit.version.release()) continue;
    skewed.push_back(formatted("{} is from CUDA {}", replaced((*record)[0], "_", "-"), *release));
    has_newer_generator = has_newer_generator || (contains(name, "nvvm") && *release > toolkit.version.release());
  }
  if (skewed.empty()) return;
  findings.push_back({has_newer_generator ? code::ptxas_too_old : code::toolkits_mixed, Severity::error,
                      formatted("the packages of the toolkit at {} are not all of its nvcc's release, CUDA {}",
                                toolkit.root, toolkit.version.release()),
                      how_to_mend(examination.inventory.system, toolkit), skewed});
}

/// The wheels for each CUDA major install the same files, so the last one overwrites the others.
void note_overwritten(const Examination& examination, const Library& library, std::vector<Finding>& findings) {
  const Pattern record(formatted(R"((nvidia_{}_cu\d+)-.*\.dist-info)", library.name));
  Strings wheels;
  for (const std::string& name : examination.machine->names(library.prefix.parent_path().parent_path())) {
    if (const auto found = record.match(name)) add_once(wheels, replaced((*found)[0], "_", "-"));
  }
  if (wheels.size() < 2) return;
  findings.push_back({library_kind(library.name).mismatch_code(), Severity::warning,
                      formatted("{} have overwritten each other in {}", listed(wheels, "and"), library.prefix),
                      formatted("`pip uninstall {}`, then install only the one for your CUDA", joined(wheels, " "))});
}

}  // namespace

std::vector<Finding> check_packages(const Examination& examination) {
  std::vector<Finding> findings;
  if (examination.machine == nullptr) return findings;
  for (const Toolkit& toolkit : examination.inventory.toolkits) {
    const bool is_packaged = layout_kind(toolkit.layout).has_package_records;
    if (is_packaged && !toolkit.nvcc.empty() && toolkit.version.known()) note_skew(examination, toolkit, findings);
  }
  for (const Library& library : examination.inventory.libraries) {
    if (library.prefix.parent_path().filename() == "nvidia") note_overwritten(examination, library, findings);
  }
  return findings;
}

}  // namespace cudapick
