#include "resolve/search.hpp"

#include "catalog/codes.hpp"
#include "catalog/releases.hpp"
#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"
#include "resolve/fit.hpp"
#include "resolve/ranking.hpp"
#include "resolve/targets.hpp"
#include "resolve/toolkit_attempt.hpp"

namespace cudapick {
namespace {

/// Why a toolkit that may work should wait until the others have been tried.
struct Deferral {
  const Toolkit* toolkit = nullptr;
  Finding reason;
  /// Its build would fail, which is worse than a program that runs only elsewhere.
  bool fails_the_build = false;
};

std::optional<Deferral> deferral_of(const Toolkit& toolkit, const Inventory& inventory, const Needs& needs) {
  if (needs.project_architectures && !needs.architectures) {
    for (const Architecture& architecture : needs.project_architectures->named) {
      const std::string reason = why_not_compilable(toolkit, architecture);
      if (reason.empty()) continue;
      const std::string message = formatted("{}, and {} names it", reason, needs.project_architectures->origin.source);
      return Deferral{&toolkit, {code::gpu_arch_unsupported, Severity::warning, message}, true};
    }
  }
  if (!is_meant_to_run_here(needs, inventory.driver)) return std::nullopt;
  const auto obstacle = gpu_fit(toolkit, inventory.driver).obstacle;
  return obstacle ? std::optional(Deferral{&toolkit, *obstacle}) : std::nullopt;
}

/// CUDAARCHS and TORCH_CUDA_ARCH_LIST reach only some builds. Where they name this machine's GPU, the rest need it too.
bool is_built_for_here(const Needs& needs, const Driver& driver) {
  if (!needs.project_architectures || needs.project_architectures->native) return true;
  const std::vector<int> named = mapped(needs.project_architectures->named, &Architecture::number);
  return std::ranges::any_of(driver.gpus, [&](const Gpu& gpu) { return has(named, gpu.architecture); });
}

bool must_replace_project_compiler(const Toolchain& draft, const Inventory& inventory) {
  if (!inventory.project_compiler) return true;
  const Compiler& own = *inventory.project_compiler;
  if (own.defects.empty()) return false;
  if (own.defects[0].code == code::cross_compiler) return draft.target_is_pinned;
  // One that the user named may get its headers through flags that cudapick does not see.
  return own.defects[0].code == code::cc1plus_missing && own.origin().via == Via::default_compiler;
}

Toolchain draft_for(const Toolkit& toolkit, const Inventory& inventory, const Needs& needs,
                    const Shortlist& shortlist) {
  Toolchain draft{.toolkit = toolkit, .host_is_pinned = !shortlist.compilers.followed.empty()};
  // One that cannot be identified is left alone, and the host compiler stands in for it in the trial.
  if (inventory.project_compiler && inventory.project_compiler->defects.empty()) {
    draft.project_compiler = inventory.project_compiler;
  }
  draft.target_is_pinned = draft.is_cross() && needs.processor;
  // A -ccbin that a Makefile spells out would give this machine's objects.
  draft.host_is_pinned = draft.host_is_pinned || draft.target_is_pinned;
  draft.replaces_project_compiler = must_replace_project_compiler(draft, inventory);
  draft.standard = needs.standard.value_or(std::min(17, newest_standard(toolkit.version).value_or(17)));
  draft.allows_unsupported_compiler = needs.allows_unsupported_compiler;
  draft.architectures = wanted_architectures(needs.architectures, inventory.driver);
  add_target_architectures(draft, needs);
  if (needs.architectures) {
    draft.architectures_are_pinned = true;
    draft.architecture_reason = "from " + needs.architectures->origin.source;
  } else if (inventory.driver && is_built_for_here(needs, *inventory.driver)) {
    draft.architectures = gpu_fit(toolkit, inventory.driver).required;
    if (draft.architectures.empty()) return draft;
    draft.architecture_reason =
        formatted("the driver supports CUDA {} and would not load PTX from {}", inventory.driver->cuda, title(toolkit));
  }
  return draft;
}

}  // namespace

Rejection rejection_of(const Toolkit& toolkit, const Finding& reason) {
  return {toolkit.root, title(toolkit), reason.code, reason.message};
}

Rejection rejection_of(const Compiler& compiler, const Finding& reason) {
  return {compiler.cxx, title(compiler), reason.code, reason.message};
}

Rejection rejection_of(const Library& library, const Finding& reason) {
  return {library.file.empty() ? library.prefix : library.file, title(library), reason.code, reason.message};
}

std::vector<Architecture> wanted_architectures(const std::optional<ArchitectureList>& list,
                                               const std::optional<Driver>& driver) {
  if (!list) return {};
  std::vector<Architecture> wanted = list->named;
  if (!list->native || !driver) return wanted;
  for (const Gpu& gpu : driver->gpus) {
    if (std::ranges::find(wanted, gpu.architecture, &Architecture::number) == wanted.end())
      wanted.push_back({gpu.architecture});
  }
  return wanted;
}

SearchResult search(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist, const Prover& prove,
                    SearchDepth depth) {
  std::vector<const Toolkit*> toolkits = shortlist.toolkits.parts;
  std::vector<const Compiler*> hosts = shortlist.compilers.parts;
  sort_toolkits(toolkits);
  sort_hosts(hosts, inventory.project_compiler);
  std::stable_partition(hosts.begin(), hosts.end(), [&](const Compiler* host) { return !target_misfit(*host, needs); });

  const auto rules = compiler_rules_for(inventory, needs, shortlist.compilers, std::move(hosts));
  const SearchTerms terms{inventory, needs, shortlist, *rules, prove, depth};
  SearchResult result;
  const auto is_over = [&] {
    return result.toolchain || (depth == SearchDepth::first_choice && !result.setbacks.empty());
  };
  const auto attempt = [&](const Toolkit& toolkit) {
    attempt_toolkit(toolkit, draft_for(toolkit, inventory, needs, shortlist), terms, result);
  };
  std::vector<Deferral> deferred;
  for (const Toolkit* toolkit : toolkits) {
    if (is_over()) return result;
    const auto deferral = toolkit->defects.empty() ? deferral_of(*toolkit, inventory, needs) : std::nullopt;
    if (deferral) {
      deferred.push_back(*deferral);
      result.setbacks.push_back(
          {.toolkit = toolkit, .code = deferral->reason.code, .reason = deferral->reason.message});
    } else {
      attempt(*toolkit);
    }
  }
  std::ranges::stable_sort(deferred, {}, &Deferral::fails_the_build);
  for (const Toolkit* toolkit : mapped(deferred, &Deferral::toolkit)) {
    if (is_over()) return result;
    std::erase_if(result.setbacks, [&](const Setback& setback) { return setback.toolkit == toolkit; });
    attempt(*toolkit);
  }
  return result;
}

}  // namespace cudapick
