#include "resolve/cross.hpp"

#include "catalog/codes.hpp"
#include "catalog/distributions.hpp"
#include "catalog/processors.hpp"

namespace cudapick {
namespace {

/// What the command itself says, such as a -D flag, it gets without cudapick too.
bool asks_for_parts(const Needs& needs) {
  return std::ranges::any_of(needs.request.settings, [](const Setting& setting) {
    const Rank rank = setting.origin.rank;
    return rank <= Rank::framework && rank != Rank::command && setting.key != "disable" && setting.key != "python";
  });
}

std::string cross_remedy(const System& system, const CrossProcessor& processor, const Setback& setback) {
  const PackageFamily* family = package_family(system);
  const bool has_apt = family != nullptr && contains(family->install, "apt");
  if (setback.culprit == Culprit::host) {
    return has_apt ? formatted("install one with `{} g++-{}-linux-gnu`", family->install, processor.name)
                   : formatted("install a GCC for {}, and name it with `--host`", processor.name);
  }
  const Version release = setback.toolkit->version.release();
  return formatted("install NVIDIA's {}, which adds {}/targets/{}",
                   replaced(processor.nvidia_package, "{}", formatted("{}-{}", release.major(), release.minor())),
                   setback.toolkit->root, processor.folders[0]);
}

}  // namespace

std::optional<Finding> cross_obstacle(const Inventory& inventory, const Needs& needs) {
  const std::string& processor = inventory.cross_processor;
  Finding finding{code::cross_compiler, Severity::error};
  if (!processor.empty()) {
    if (find_cross_processor(processor) != nullptr) return std::nullopt;
    finding.message = formatted("no toolkit here has files for {}", processor);
    finding.remedy = "build on such a machine, or name a compiler for this one";
    return as_cross_refusal(finding, inventory, needs, {});
  }
  // A snapshot, and Windows, are examined only for their own processor.
  const auto& project = inventory.project_compiler;
  const bool has_cross_compiler = project && has(mapped(project->defects, &Defect::code), code::cross_compiler);
  const bool is_for_other = needs.processor && needs.processor->name != inventory.system.processor;
  if (!has_cross_compiler && !is_for_other) return std::nullopt;
  finding.message = has_cross_compiler
                        ? formatted("the project's compiler {} compiles for {}", project->cxx, project->target)
                        : formatted("a build for {} cannot be chosen here", needs.processor->name);
  finding.remedy = "ask on the Linux machine that is to do the build, with `--target`";
  return finding;
}

Finding as_cross_refusal(Finding refusal, const Inventory& inventory, const Needs& needs,
                         const std::vector<Setback>& setbacks) {
  if (inventory.cross_processor.empty()) return refusal;
  const CrossProcessor* processor = find_cross_processor(inventory.cross_processor);
  auto main =
      std::ranges::find_if(setbacks, [](const Setback& setback) { return !setback.toolkit->cross_target.empty(); });
  if (main == setbacks.end()) main = setbacks.begin();
  if (processor != nullptr && main != setbacks.end() &&
      (main->culprit == Culprit::host || main->toolkit->cross_target.empty())) {
    refusal.code = code::cross_compiler;
    refusal.remedy = formatted("{}; or without root, `cudapick install --target {}`",
                               cross_remedy(inventory.system, *processor, *main), processor->name);
    refusal.asks_for_install = true;
  }
  if (asks_for_parts(needs)) {
    refusal.message = formatted("for {}, {}", inventory.cross_processor, refusal.message);
    return refusal;
  }
  refusal.code = code::cross_compiler;
  refusal.severity = Severity::warning;
  refusal.message =
      formatted("this build is for {}, and is left as it is, unproved: {}", inventory.cross_processor, refusal.message);
  return refusal;
}

bool leaves_build_alone(const Answer& answer) {
  return !answer.toolchain && !answer.findings.empty() && answer.findings[0].code == code::cross_compiler &&
         answer.findings[0].severity != Severity::error;
}

}  // namespace cudapick
