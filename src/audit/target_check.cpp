#include "audit/target_check.hpp"

#include "audit/binaries.hpp"
#include "audit/gpu_support.hpp"
#include "catalog/codes.hpp"
#include "discover/cxx_runtime.hpp"
#include "discover/library_files.hpp"

namespace cudapick {
namespace {

Version newest_cuda_in(const BinaryReport& binary) {
  Version newest;
  for (const auto& [compiler, file] : compilers_in(binary.code)) newest = std::max(newest, compiler.cuda);
  for (const std::string& name : binary.elf.needed) {
    if (name.starts_with("libcudart.so.")) newest = std::max(newest, version_in_file_name(name));
  }
  return newest;
}

/// Such a folder is taken to be shipped with the program, or shared with the target.
bool brings_cxx_runtime(Machine& machine, const BinaryReport& binary) {
  const Strings& folders = binary.elf.runpath.empty() ? binary.elf.rpath : binary.elf.runpath;
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    const std::string origin = binary.file.parent_path().string();
    const Path place = replaced(replaced(folder, "${ORIGIN}", origin), "$ORIGIN", origin);
    return machine.is_file(place / "libstdc++.so.6") && !machine.is_file(place / "libc.so.6");
  });
}

std::vector<Finding> c_library_findings(Machine& machine, const BinaryReport& binary, const Target& target) {
  std::vector<Finding> findings;
  if (const Version glibc = newest_glibc_version(binary.elf.versions_needed);
      target.glibc.known() && glibc > target.glibc) {
    findings.push_back({code::target_glibc_too_old, Severity::error,
                        formatted("glibc {} is needed, and {} has {}", glibc, target.name, target.glibc),
                        formatted("build in a container or with a compiler whose glibc is {} or older", target.glibc)});
  }
  const CxxRuntime needed = newest_runtime_versions(binary.elf.versions_needed);
  const bool lacks_library = target.runtime.glibcxx.known() && needed.glibcxx > target.runtime.glibcxx;
  const bool lacks_abi = target.runtime.cxxabi.known() && needed.cxxabi > target.runtime.cxxabi;
  if ((lacks_library || lacks_abi) && !brings_cxx_runtime(machine, binary)) {
    const std::string symbol = lacks_library ? "GLIBCXX_" + needed.glibcxx.text() : "CXXABI_" + needed.cxxabi.text();
    findings.push_back({code::glibcxx_too_old, Severity::error,
                        formatted("{} is needed, which the libstdc++ of {} lacks", symbol, target.name),
                        "link with `-static-libstdc++`, or build with an older GCC"});
  }
  return findings;
}

std::vector<Finding> findings_for_target(Machine& machine, const BinaryReport& binary, const Target& target) {
  const bool is_for_processor = target.processor.empty() || binary.elf.processor == target.processor;
  if (!uses_cuda(binary)) {
    std::vector<Finding> findings;
    if (is_for_processor) findings = c_library_findings(machine, binary, target);
    for (Finding& finding : findings) finding.severity = Severity::warning;
    return findings;
  }
  if (!is_for_processor) {
    return {{code::wrong_processor, Severity::error,
             formatted("the code is not for the processor of {}, {}", target.name, target.processor),
             formatted("build in a clean folder, and let the build take the compiler for {}", target.processor)}};
  }
  std::vector<Finding> findings = gpu_support(binary.code, newest_cuda_in(binary), target.driver()).findings;
  for (Finding& finding : findings) {
    if (finding.code == code::driver_too_old) {
      finding.message = formatted("on {}, {}", target.name, finding.message);
      finding.remedy = "build in a clean folder, under `cudapick run` with these targets";
    } else {
      finding.remedy =
          "add that GPU to the project's own list, or replace the list with `--arch native`; then build in a clean "
          "folder";
    }
  }
  append(findings, c_library_findings(machine, binary, target));
  return findings;
}

}  // namespace

std::vector<Finding> check_against_targets(Machine& machine, const std::vector<Path>& files,
                                           const std::vector<Target>& targets) {
  if (targets.empty()) return {};
  AuditReport report;
  for (const Path& file : files) {
    if (auto binary = read_binary(file)) report.binaries.push_back(std::move(*binary));
  }
  hold_against_targets(machine, report, targets);
  return report.findings;
}

void hold_against_targets(Machine& machine, AuditReport& report, const std::vector<Target>& targets) {
  for (BinaryReport& binary : report.binaries) {
    for (const Target& target : targets) {
      std::vector<Finding> findings = findings_for_target(machine, binary, target);
      if (findings.empty()) append(binary.runs_on, gpu_support(binary.code, {}, target.driver()).runs_on);
      for (Finding& finding : findings) report.add(std::move(finding), binary.file);
    }
  }
}

}  // namespace cudapick
