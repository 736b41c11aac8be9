#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "doctor/checks/checks.hpp"
#include "resolve/fit.hpp"

namespace cudapick {
namespace {

constexpr const char* k_use_run = "build with `cudapick run -- COMMAND`";

/// What picking only remarks on is a fault of the machine when builds without cudapick meet it.
Finding as_fault_of_machine(Finding finding, const Toolchain& toolchain) {
  const bool cannot_run = finding.code == code::driver_too_old || finding.code == code::gpu_arch_unsupported;
  if (cannot_run && finding.toolkit == toolchain.toolkit.root) finding.severity = Severity::error;
  if (finding.severity != Severity::note) return finding;
  finding.severity = Severity::warning;
  if (finding.remedy.empty()) {
    finding.remedy =
        finding.code == code::ptx_too_new_for_driver
            ? formatted("update the driver to one for {}, or {}", title(toolchain.toolkit), k_use_run)
            : formatted("{}, which uses {} and {}", k_use_run, title(toolchain.toolkit), title(toolchain.host));
  }
  return finding;
}

/// nvcc takes the default compiler unless it is told otherwise. Debian's chooses for itself.
std::optional<Finding> default_compiler_fault(const Inventory& inventory, const Toolchain& toolchain) {
  const auto& usual = inventory.project_compiler;
  if (!usual || toolchain.host.origin().rank != Rank::other || toolchain.toolkit.layout == Layout::debian ||
      usual->backend == toolchain.host.backend) {
    return std::nullopt;
  }
  const auto misfit = host_misfit(toolchain.toolkit, *usual);
  return Finding{
      misfit ? misfit->code : code::default_compiler_fails, Severity::warning,
      formatted("builds that leave nvcc to its default host compiler can fail: {}", toolchain.host_reason),
      formatted("{}, or give nvcc `-ccbin {}` (for CMake, set CUDAHOSTCXX to it)", k_use_run, toolchain.host.cxx)};
}

}  // namespace

std::vector<Finding> check_toolchain(const Examination& examination) {
  const Answer& answer = examination.answer;
  std::vector<Finding> findings = examination.inventory.findings;
  if (!answer.toolchain) {
    append(findings, answer.findings);
    return findings;
  }
  for (const Finding& finding : answer.findings) {
    // A broken toolkit that was passed over has a finding of its own, with the repair.
    const bool is_broken = std::ranges::any_of(examination.inventory.toolkits, [&](const Toolkit& toolkit) {
      return !toolkit.defects.empty() && finding.toolkit == toolkit.root;
    });
    if (!is_broken) findings.push_back(as_fault_of_machine(finding, *answer.toolchain));
  }
  if (const auto fault = default_compiler_fault(examination.inventory, *answer.toolchain)) findings.push_back(*fault);
  return findings;
}

}  // namespace cudapick
