#include "watch/verdict.hpp"

#include "audit/gpu_support.hpp"
#include "audit/mix.hpp"
#include "audit/private_folders.hpp"
#include "audit/target_check.hpp"
#include "audit/unmet_pins.hpp"
#include "catalog/codes.hpp"
#include "catalog/file_names.hpp"
#include "catalog/findings.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "discover/compiler_probe.hpp"
#include "discover/driver.hpp"

namespace cudapick {
namespace {

bool is_toolkit_part(const Ingredient& part) { return part.cuda.known() && !is_separate_library(part.name); }

class BuildJudge {
 public:
  BuildJudge(const AuditContext& context, const Toolchain& toolchain, const Sightings& sightings)
      : m_context(context),
        m_toolchain(toolchain),
        m_sightings(sightings),
        m_used(toolchain.toolkit.version.release()) {}

  BuildVerdict judge(bool has_succeeded, bool is_own_choice) {
    for (const SeenStep& step : m_sightings.steps) {
      if (step.is_probe) continue;
      m_verdict.tally.compiles += step.compiles;
      m_verdict.tally.links += step.links ? 1 : 0;
      if (!step.parts.empty() && (!has_succeeded || is_part_of_product(step))) m_steps.push_back(&step);
      if (!has_succeeded && !step.missing.empty() && !step.has_output()) note_missing(step);
    }
    judge_toolkit(is_own_choice);
    for (const SeenStep* step : m_steps) judge_libraries(*step);
    if (has_succeeded) {
      judge_gpu_code();
      judge_linked_files();
    }
    for (const Path& host : m_sightings.hosts) {
      const bool is_chosen = m_context.machine.same_file(host, m_toolchain.host.cxx);
      const Compiler compiler =
          is_chosen ? m_toolchain.host : examine_compiler(m_context.machine, cxx_driver_of(m_context.machine, host));
      m_verdict.tally.hosts.insert(title(compiler));
    }
    m_verdict.tally.unchecked = static_cast<int>(m_sightings.unseen_objects.size());
    m_verdict.tally.merge(m_sightings.told);
    return std::move(m_verdict);
  }

 private:
  /// A compile whose output is gone, and was never linked, was some script's test.
  static bool is_part_of_product(const SeenStep& step) { return step.links || step.is_used || step.has_output(); }

  void add(Finding finding) {
    if (!has(mapped(m_verdict.findings, &Finding::message), finding.message))
      m_verdict.findings.push_back(std::move(finding));
  }

  void blame(const SeenStep& step) { append(m_verdict.wrong_files, {step.outputs.begin(), step.outputs.end()}); }

  [[nodiscard]] std::string where(const Ingredient& part, const Path& output) const {
    const auto earlier = m_sightings.earlier_files.find(part);
    const std::string source = part.path.empty() ? "" : formatted(" ({})", part.path);
    const std::string place = earlier == m_sightings.earlier_files.end()
                                  ? output.string()
                                  : formatted("{}, from an earlier build", earlier->second);
    return formatted("{:9} {}{}, in {}", title(part.role) + ":", title(part), source, place);
  }

  void judge_toolkit(bool is_own_choice) {
    Ingredients parts;
    for (const SeenStep* step : m_steps) {
      for (const Ingredient& part : filtered(step->parts, is_toolkit_part))
        parts.try_emplace(part, step->outputs.empty() ? "" : step->outputs[0]);
    }
    if (parts.empty()) return;
    const Version chosen = m_used;
    const Ingredient* leader = leading_ingredient(parts);
    const Version other = leader == nullptr ? parts.begin()->first.cuda : leader->cuda;
    const auto all_agree_with = [&](const Version& release) {
      return std::ranges::all_of(parts, [&](const auto& entry) { return agree(entry.first.cuda, release); });
    };
    if (!all_agree_with(chosen) && all_agree_with(other)) m_used = other;
    m_verdict.tally.toolkits.insert("CUDA " + m_used.text());
    if (all_agree_with(chosen)) return;

    std::set<Version> others;
    Strings details;
    bool are_all_earlier = true;
    for (const auto& [part, output] : parts) {
      if (agree(part.cuda, chosen)) continue;
      others.insert(part.cuda);
      details.push_back(where(part, output));
      are_all_earlier = are_all_earlier && m_sightings.earlier_files.contains(part);
    }
    const std::string names = listed(mapped(others, &Version::text), "and");
    const std::string remedy =
        are_all_earlier ? "delete what the earlier build left, as `make clean` does, and build again"
                        : formatted("the project or its flags name that toolkit: take it out, or ask for `--cuda {}`",
                                    *others.begin());
    if (m_used == chosen) {
      for (const Version& release : others) m_verdict.tally.toolkits.insert("CUDA " + release.text());
      add({code::toolkits_mixed, Severity::error,
           formatted("the build mixes CUDA {} with parts of CUDA {}", chosen, names), remedy, details});
    } else {
      judge_own_choice(parts, is_own_choice, remedy, details);
    }
    if (!has_error(m_verdict.findings)) return;
    for (const SeenStep* step : m_steps) {
      const auto is_other = [&](const Ingredient& part) { return is_toolkit_part(part) && !agree(part.cuda, chosen); };
      if (std::ranges::any_of(step->parts, is_other)) blame(*step);
    }
  }

  /// The whole build used another toolkit than the chosen one. It may, unless a pin forbids it.
  void judge_own_choice(const Ingredients& parts, bool is_own_choice, const std::string& remedy,
                        const Strings& details) {
    std::vector<Finding> findings = unmet_pins(m_context, parts, is_own_choice);
    const Rank pin = m_toolchain.toolkit_pin;
    if (findings.empty() && (pin == Rank::command || pin == Rank::framework || pin == Rank::build_folder)) {
      findings.push_back({code::pin_not_followed, Severity::error,
                          formatted("the build used CUDA {}, but {} was chosen: {}", m_used, title(m_toolchain.toolkit),
                                    m_toolchain.toolkit_reason)});
    }
    for (Finding& finding : findings) {
      if (finding.severity == Severity::error)
        finding = {finding.code, Severity::error, finding.message, remedy, details};
      add(std::move(finding));
    }
  }

  void judge_libraries(const SeenStep& step) {
    Ingredients parts;
    for (const Ingredient& part : step.parts) {
      if (is_separate_library(part.name)) parts[part] = step.outputs.empty() ? "" : step.outputs[0];
    }
    if (parts.empty()) return;
    std::vector<Finding> findings;
    for (const auto& [part, output] : parts) {
      const auto chosen = std::ranges::find(m_toolchain.libraries, part.name, &Library::name);
      if (chosen == m_toolchain.libraries.end() || agree(chosen->version, part.version)) continue;
      findings.push_back({library_kind(part.name).mismatch_code(),
                          Severity::error,
                          formatted("the build used {}, but {} was chosen", title(part), title(*chosen)),
                          "the project or its flags name that copy: take it out, or ask for its version with `--with`",
                          {where(part, output)}});
    }
    if (std::ranges::any_of(step.parts, is_toolkit_part)) parts[{Role::compiler, "nvcc", {}, m_used}];
    if (findings.empty()) findings = find_mixes(parts, {}, false);
    if (has_error(findings)) blame(step);
    for (Finding& finding : findings) add(std::move(finding));
  }

  void judge_gpu_code() {
    const auto driver = m_sightings.images.empty() ? std::nullopt : find_driver(m_context.machine);
    // Whoever names architectures may mean another machine.
    const bool has_left_files = !m_sightings.told.notes.left.empty();
    if (!driver || !m_context.needs.targets.empty() || (m_toolchain.architectures_are_pinned && !has_left_files))
      return;
    for (Finding& finding : gpu_support({.modules = {{m_sightings.images, 1}}}, {}, *driver).findings) {
      finding.severity = Severity::warning;
      add(std::move(finding));
    }
  }

  /// Whether they will start for another account, and on the targets.
  void judge_linked_files() {
    std::vector<Path> linked;
    std::vector<Path> with_run_paths;
    const bool adds_run_paths = has(m_toolchain.handover.link_flags, "-Xlinker");
    for (const SeenStep& step : m_sightings.steps) {
      if (!step.links || step.is_probe || step.outputs.empty()) continue;
      linked.emplace_back(step.outputs[0]);
      if (adds_run_paths && !step.parts.empty()) with_run_paths.emplace_back(step.outputs[0]);
    }
    for (Finding& finding : private_dependencies(m_context.machine, with_run_paths)) add(std::move(finding));
    if (m_context.needs.targets.empty()) return;
    const std::vector<Finding> findings = check_against_targets(m_context.machine, linked, m_context.needs.targets);
    if (has_error(findings)) append(m_verdict.wrong_files, linked);
    for (const Finding& finding : findings) add(finding);
  }

  void note_missing(const SeenStep& step) {
    for (const std::string& file : step.missing) {
      const std::string library = cuda_library_name(file);
      for (const LibraryKind& kind : library_kinds()) {
        if (kind.name != library && kind.headers[0] != file) continue;
        const std::string remedy =
            formatted("add `--with {}`, and `--install` to fetch it if it is not here", kind.name);
        add({kind.is_separate ? kind.not_found_code() : code::toolkit_incomplete, Severity::error,
             formatted("the build looked for {} of {}, and found none", file, kind.title), remedy});
      }
    }
  }

  const AuditContext& m_context;
  const Toolchain& m_toolchain;
  const Sightings& m_sightings;
  /// The chosen release, or the one that the whole build took instead.
  Version m_used;
  std::vector<const SeenStep*> m_steps;
  BuildVerdict m_verdict;
};

}  // namespace

BuildVerdict judge_build(const AuditContext& context, const Toolchain& toolchain, const Sightings& sightings,
                         bool has_succeeded, bool is_own_choice) {
  return BuildJudge(context, toolchain, sightings).judge(has_succeeded, is_own_choice);
}

}  // namespace cudapick
