#include "runtime/wheel_faults.hpp"

#include <set>

#include "catalog/codes.hpp"
#include "catalog/runtime_libraries.hpp"

namespace cudapick {
namespace {

struct Claim {
  const Distribution* distribution;
  const RecordedFile* file;
};

bool bears_on_cuda(const Distribution& distribution, const std::vector<CudaPackage>& packages) {
  static const Pattern k_well_known(joined(mapped(package_kinds(), &PackageKind::distributions), "|"));
  return is_library_wheel(distribution.name) || k_well_known.matches(distribution.name) ||
         has(mapped(packages, &CudaPackage::distribution), &distribution) ||
         distribution.requirement("torch") != nullptr;
}

/// How much the environment's packages want a wheel, to choose between two that overlap.
int claim_to_stay(const Distribution& wheel, const std::vector<CudaPackage>& packages) {
  const int major = cuda_major_in_name(wheel.name);
  for (const CudaPackage& package : packages) {
    if (major != 0 && package.cuda.known()) return package.cuda.major() == major ? 2 : 0;
  }
  return wheel.name.ends_with("-gpu") || wheel.name == "tensorflow" || major != 0 ? 1 : 0;
}

Strings subjects_of(const Distribution& distribution, const Strings& paths) {
  Strings subjects = {distribution.name};
  for (const std::string& path : paths) {
    add_once(subjects, Path(path).filename().string());
    if (!is_library_wheel(distribution.name)) add_once(subjects, path.substr(0, path.find('/')));
  }
  return subjects;
}

std::optional<PackageFault> lost_files(Machine& machine, const Distribution& distribution, Prescriber& prescriber) {
  Strings lost;
  for (const RecordedFile& file : distribution.record.binaries) {
    if (!machine.exists(distribution.file(file.path))) lost.push_back(file.path);
  }
  // conda moves files after their record is written.
  if (lost.empty() || machine.read(distribution.info / "INSTALLER").value_or("").starts_with("conda"))
    return std::nullopt;
  Remedy remedy = prescriber.reinstall(distribution);
  // People trim large wheels by hand. What is missed then is reported for the package that misses it.
  const bool is_gutted = 2 * lost.size() >= distribution.record.binaries.size();
  return PackageFault{
      {code::wheel_files_lost, is_gutted ? Severity::error : Severity::warning,
       formatted("{} {} is recorded as installed, but {}{} gone", distribution.name, distribution.version, lost[0],
                 lost.size() > 1 ? formatted(" and {} more are", lost.size() - 1) : " is"),
       remedy.text},
      remedy.commands,
      subjects_of(distribution, lost)};
}

PackageFault overlap(Machine& machine, Claim kept, Claim rival, const std::vector<CudaPackage>& packages,
                     Prescriber& prescriber) {
  if (claim_to_stay(*rival.distribution, packages) > claim_to_stay(*kept.distribution, packages))
    std::swap(kept, rival);
  const uint64_t size = machine.watch(kept.distribution->file(kept.file->path)).size;
  const bool is_intact = size == kept.file->size && size != rival.file->size;
  Remedy remedy = prescriber.reinstall(*kept.distribution, rival.distribution);
  Strings subjects = subjects_of(*kept.distribution, mapped(kept.distribution->record.binaries, &RecordedFile::path));
  subjects.push_back(rival.distribution->name);
  const std::string& one = kept.distribution->name;
  const std::string& other = rival.distribution->name;
  return {{code::wheels_overlap,
           Severity::warning,
           is_intact ? formatted("{} has overwritten {}; removing either alone would break both", one, other)
                     : formatted("{} has overwritten {}", other, one),
           remedy.text,
           {"both install " + kept.file->path}},
          remedy.commands,
          subjects};
}

}  // namespace

std::vector<PackageFault> damaged_wheels(Machine& machine, const Installation& installation,
                                         const std::vector<CudaPackage>& packages, Prescriber& prescriber) {
  std::vector<PackageFault> faults;
  std::map<std::string, Claim> claims;
  std::set<std::pair<const Distribution*, const Distribution*>> reported;
  for (const Distribution& distribution : installation.distributions) {
    if (distribution.record.binaries.empty() || !bears_on_cuda(distribution, packages)) continue;
    if (auto fault = lost_files(machine, distribution, prescriber)) faults.push_back(std::move(*fault));
    for (const RecordedFile& file : distribution.record.binaries) {
      const Claim claim{&distribution, &file};
      const Claim earlier = claims.emplace(distribution.file(file.path).string(), claim).first->second;
      if (earlier.file->hash != file.hash && earlier.distribution != &distribution &&
          reported.emplace(earlier.distribution, &distribution).second)
        faults.push_back(overlap(machine, earlier, claim, packages, prescriber));
    }
  }
  return faults;
}

}  // namespace cudapick
