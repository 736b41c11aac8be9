#include "resolve/toolkit_attempt.hpp"

#include <set>

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "resolve/fit.hpp"
#include "resolve/ranking.hpp"
#include "resolve/targets.hpp"

namespace cudapick {
namespace {

constexpr int k_most_detailed_setbacks = 16;

Finding trial_failure(const TrialResult& trial) { return {trial.code, Severity::error, trial.evidence}; }

class ToolkitAttempt {
 public:
  ToolkitAttempt(const Toolkit& toolkit, const SearchTerms& terms) : m_terms(terms), m_setback{&toolkit} {}

  void run(Toolchain draft, SearchResult& result) {
    const Toolkit& toolkit = *m_setback.toolkit;
    if (const auto misfit = toolkit_misfit(toolkit, m_terms.needs, draft.architectures)) {
      blame_toolkit(*misfit);
    } else if (gather_copies()) {
      try_hosts(std::move(draft), result);
    }
    if (result.toolchain) {
      result.rejections = std::move(m_library_rejections);
      append(result.rejections, m_host_rejections);
      return;
    }
    m_setback.rejections =
        m_setback.culprit == Culprit::library ? m_rejections_by_library[m_setback.library.name] : m_host_rejections;
    if (m_setback.code.empty()) {
      const Code nothing = m_setback.culprit == Culprit::host ? code::host_compiler_not_found
                                                              : library_kind(m_setback.library.name).not_found_code();
      m_setback.code = m_setback.rejections.empty() ? nothing : m_setback.rejections[0].code;
    }
    // Only the first few are ever shown, and each may list every compiler.
    const auto has_reasons = [](const Setback& earlier) { return !earlier.rejections.empty(); };
    if (std::ranges::count_if(result.setbacks, has_reasons) >= k_most_detailed_setbacks)
      m_setback.rejections = std::vector<Rejection>();
    result.setbacks.push_back(std::move(m_setback));
  }

 private:
  void blame_toolkit(const Finding& reason) {
    m_setback.culprit = Culprit::toolkit;
    m_setback.code = reason.code;
    m_setback.reason = reason.message;
  }

  [[nodiscard]] bool may_go_on() const {
    return m_terms.depth == SearchDepth::exhaustive || (m_host_rejections.empty() && m_library_rejections.empty());
  }

  void reject(const Library& copy, const Finding& reason) {
    m_library_rejections.push_back(rejection_of(copy, reason));
    m_rejections_by_library[copy.name].push_back(m_library_rejections.back());
  }

  bool lacks(size_t need) {
    m_setback.culprit = Culprit::library;
    m_setback.library = m_terms.needs.libraries[need];
    if (!library_kind(m_setback.library.name).is_separate) m_setback.code = code::math_libs_not_found;
    return false;
  }

  /// Lines up the copies that fit, best first, for each library that is needed.
  bool gather_copies() {
    const Toolkit& toolkit = *m_setback.toolkit;
    for (size_t index = 0; index < m_terms.needs.libraries.size(); ++index) {
      const LibraryNeed& need = m_terms.needs.libraries[index];
      std::vector<const Library*> copies = m_terms.shortlist.libraries[index].parts;
      for (const Library& component : toolkit.components) {
        if (component.name == need.name) copies.push_back(&component);
      }
      sort_copies(copies, toolkit, need.is_static);
      std::vector<const Library*>& fitting = m_copies.emplace_back();
      for (const Library* copy : copies) {
        auto misfit = library_misfit(toolkit, *copy, need);
        if (!misfit) misfit = target_misfit(*copy, m_terms.needs);
        if (!misfit) fitting.push_back(copy);
        if (misfit && fitting.empty()) reject(*copy, *misfit);
      }
      if (fitting.empty()) return lacks(index);
      drop_copies_without_gpu_code(fitting);
    }
    return true;
  }

  /// Where no copy has code for the GPU they all stay, since the build may be for another machine.
  void drop_copies_without_gpu_code(std::vector<const Library*>& copies) {
    const auto misfit = [&](const Library* copy) { return gpu_code_misfit(*copy, m_terms.inventory, m_terms.needs); };
    const auto best = std::ranges::find_if(copies, [&](const Library* copy) { return !misfit(copy); });
    if (best == copies.end()) return;
    for (auto copy = copies.begin(); copy != best; ++copy) reject(**copy, misfit(*copy).value_or(Finding{}));
    copies.erase(copies.begin(), best);
  }

  /// The best copy of each library whose C++ runtime these compilers can supply. False when one has none.
  bool take_copies(Toolchain& toolchain) {
    toolchain.libraries.clear();
    for (size_t index = 0; index < m_copies.size(); ++index) {
      for (const Library* copy : m_copies[index]) {
        const auto misfit = runtime_misfit(toolchain, *copy);
        if (!misfit) {
          toolchain.libraries.push_back(*copy);
          break;
        }
        if (m_noted_copies.insert(copy).second) reject(*copy, *misfit);
      }
      if (toolchain.libraries.size() == index) return lacks(index);
    }
    return true;
  }

  void drop_copy(const Toolchain& toolchain, const TrialResult& trial) {
    const auto blamed = std::ranges::find(toolchain.libraries, trial.library, &Library::name);
    const auto index = static_cast<size_t>(blamed - toolchain.libraries.begin());
    std::erase_if(m_copies.at(index), [&](const Library* copy) { return copy->file == blamed->file; });
    reject(*blamed, trial_failure(trial));
  }

  /// The trial of one host with the best copies that pass. Nothing when the fault is not the host's.
  std::optional<TrialResult> try_host(Toolchain& toolchain) {
    while (m_setback.culprit != Culprit::toolkit && take_copies(toolchain) && may_go_on()) {
      TrialResult trial = m_terms.prove(toolchain);
      toolchain.verdict = trial.verdict;
      toolchain.proof_seconds = trial.seconds;
      toolchain.was_started = trial.was_started;
      if (trial.verdict != Verdict::fails || trial.blame == Blame::host || trial.blame == Blame::project_compiler)
        return trial;
      if (trial.blame == Blame::toolkit) blame_toolkit(trial_failure(trial));
      if (trial.blame == Blame::library) drop_copy(toolchain, trial);
    }
    return std::nullopt;
  }

  void try_hosts(Toolchain draft, SearchResult& result) {
    m_setback.culprit = Culprit::host;
    std::vector<const Compiler*> unlinkable;
    std::string link_evidence;
    const auto accept = [&](const Compiler& host, bool keeps_project_compiler) {
      Toolchain toolchain = draft;
      toolchain.host = host;
      m_terms.rules.complete(toolchain);
      if (!keeps_project_compiler) {
        toolchain.project_compiler.reset();
        toolchain.replaces_project_compiler = true;
      }
      const auto trial = try_host(toolchain);
      if (!trial) return false;
      const bool is_whole = trial->verdict == Verdict::works || trial->verdict == Verdict::unproved;
      if (is_whole || (trial->verdict == Verdict::limited && !result.toolchain)) {
        result.toolchain = std::move(toolchain);
        result.trial = *trial;
        result.link_evidence = keeps_project_compiler ? "" : link_evidence;
      }
      if (trial->verdict == Verdict::fails && trial->blame == Blame::project_compiler && keeps_project_compiler) {
        if (unlinkable.empty()) link_evidence = trial->evidence;
        unlinkable.push_back(&host);
      }
      if (!is_whole) m_host_rejections.push_back(rejection_of(host, trial_failure(*trial)));
      return is_whole;
    };

    for (const Compiler* host : m_terms.rules.hosts()) {
      // More builds use their compiler's own flags and OpenMP than <immintrin.h> in CUDA files.
      if (result.toolchain && host->family != result.toolchain->host.family) continue;
      if (!m_terms.rules.is_worth_trying(*host, m_host_rejections)) continue;
      if (const auto misfit = m_terms.rules.misfit(draft.toolkit, *host)) {
        m_host_rejections.push_back(rejection_of(*host, *misfit));
      } else if (must_link_with_host(draft, *host, m_terms.needs)) {
        link_evidence = target_misfit(*draft.project_compiler, m_terms.needs).value_or(Finding{}).message;
        if (accept(*host, false)) return;
      } else if (accept(*host, true)) {
        return;
      }
    }
    // The project loses its own compiler only when no host compiler links with it.
    if (result.toolchain) return;
    for (const Compiler* host : unlinkable) {
      if (accept(*host, false)) return;
    }
  }

  const SearchTerms& m_terms;
  Setback m_setback;
  std::vector<std::vector<const Library*>> m_copies;
  std::set<const Library*> m_noted_copies;
  std::vector<Rejection> m_host_rejections;
  std::vector<Rejection> m_library_rejections;
  std::map<std::string, std::vector<Rejection>> m_rejections_by_library;
};

}  // namespace

void attempt_toolkit(const Toolkit& toolkit, Toolchain draft, const SearchTerms& terms, SearchResult& result) {
  ToolkitAttempt(toolkit, terms).run(std::move(draft), result);
}

}  // namespace cudapick
