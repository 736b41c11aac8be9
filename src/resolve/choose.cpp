#include "resolve/choose.hpp"

#include "catalog/codes.hpp"
#include "resolve/answer.hpp"
#include "resolve/compiler_rules.hpp"
#include "resolve/cross.hpp"
#include "resolve/locked.hpp"
#include "resolve/refusal.hpp"
#include "resolve/targets.hpp"

namespace cudapick {
namespace {

Shortlist shortlist_of(const Inventory& inventory, const Needs& needs) {
  const auto copies = [&](const LibraryNeed& need) { return pinned_libraries(inventory, needs, need.name); };
  return {pinned_toolkits(inventory, needs), pinned_compilers(inventory, needs), mapped(needs.libraries, copies)};
}

/// What no choice of parts can mend.
std::optional<Finding> obstacle(const Inventory& inventory, const Needs& needs) {
  if (auto finding = target_obstacle(needs)) return finding;
  if (needs.architectures && needs.architectures->native && (!inventory.driver || inventory.driver->gpus.empty())) {
    return Finding{code::gpu_not_found, Severity::error,
                   needs.architectures->origin.source + " asks for `native`, but no GPU is visible",
                   "name the architecture, as in `--arch 86`, or check the driver and CUDA_VISIBLE_DEVICES"};
  }
  if (auto finding = cross_obstacle(inventory, needs)) return finding;
  return missing_cuda_compiler(inventory, needs);
}

/// Without cudapick, nvcc would not have got a wrapper that only CXX names. So one that fails it must not stop a build.
std::optional<Answer> choose_without_mpi(const Inventory& found, const Needs& needs, const Prover& prove) {
  if (found.mpi_wrappers.empty() || is_pin(found.mpi_wrappers[0].origin.rank)) return std::nullopt;
  Inventory inventory = found;
  inventory.mpi_wrappers.clear();
  Answer answer = choose(inventory, needs, prove);
  if (!answer.toolchain) return std::nullopt;
  const Path& wrapper = found.mpi_wrappers[0].program;
  answer.findings.push_back({code::trial_failed, Severity::warning,
                             formatted("nvcc does not work with {}, so CUDA files get no MPI flags from it", wrapper),
                             formatted("see why with `cudapick --host {}`", wrapper)});
  return answer;
}

}  // namespace

TrialResult leave_unproved(Toolchain& /*toolchain*/) { return {}; }

Answer choose(const Inventory& found, const Needs& asked, const Prover& prove) {
  const Needs needs = with_settings(asked, found.settings);
  const Inventory inventory = as_builder(found, needs);
  if (const auto finding = obstacle(inventory, needs)) return {.findings = {*finding}};
  const Shortlist shortlist = shortlist_of(inventory, needs);

  std::map<std::pair<Path, Path>, TrialResult> failures;
  const Prover prove_and_note = [&](Toolchain& toolchain) {
    TrialResult trial = prove(toolchain);
    if (trial.verdict != Verdict::fails) return trial;
    const auto library = std::ranges::find(toolchain.libraries, trial.library, &Library::name);
    const Path& culprit = trial.blame == Blame::library ? library->file : toolchain.host.cxx;
    failures.emplace(std::pair(toolchain.toolkit.nvcc, culprit), trial);
    return trial;
  };
  const SearchResult result = search(inventory, needs, shortlist, prove_and_note, SearchDepth::exhaustive);
  Answer answer = answer_of(inventory, needs, shortlist, result);
  if (answer.toolchain) return answer;
  if (auto plain = choose_without_mpi(found, asked, prove)) return std::move(*plain);
  const Prover suggest = [&](Toolchain& toolchain) {
    std::vector<Path> parts = {toolchain.host.cxx};
    append(parts, mapped(toolchain.libraries, &Library::file));
    for (const Path& part : parts) {
      if (const auto known = failures.find({toolchain.toolkit.nvcc, part}); known != failures.end())
        return known->second;
    }
    return TrialResult{};
  };
  const Finding refusal = explain_refusal(inventory, needs, shortlist, result, suggest);
  answer.findings.insert(answer.findings.begin(), as_cross_refusal(with_lock_difference(refusal, inventory, needs),
                                                                   inventory, needs, result.setbacks));
  return answer;
}

std::optional<Answer> choose_first(const Inventory& found, const Needs& asked, const Prover& prove) {
  const Needs needs = with_settings(asked, found.settings);
  const Inventory inventory = as_builder(found, needs);
  const Shortlist shortlist = shortlist_of(inventory, needs);
  // A part that is not in this inventory might meet a version that seems overruled, or be the archive that is
  // preferred.
  const auto overrules_version = [](const auto& pinned) {
    return std::ranges::any_of(pinned.overruled, [](const auto& pin) { return !pin.is_path; });
  };
  if (obstacle(inventory, needs) || overrules_version(shortlist.toolkits) || overrules_version(shortlist.compilers) ||
      std::ranges::any_of(needs.libraries, &LibraryNeed::or_shared)) {
    return std::nullopt;
  }
  const SearchResult result = search(inventory, needs, shortlist, prove, SearchDepth::first_choice);
  if (!result.toolchain || !result.rejections.empty()) return std::nullopt;
  if (!running_caveats(*result.toolchain, inventory, needs).empty()) return std::nullopt;
  if (result.toolchain->cuda_compiler == CudaCompiler::clang && result.toolchain->spare_host.empty())
    return std::nullopt;
  const auto is_stray = [&](const Library& copy) { return !copy.origins.empty() && copy.origin().rank == Rank::other; };
  if (std::ranges::any_of(result.toolchain->libraries, is_stray)) return std::nullopt;
  return answer_of(inventory, needs, shortlist, result);
}

}  // namespace cudapick
