#include "install/planner.hpp"

#include "catalog/codes.hpp"

namespace cudapick {
namespace {

constexpr size_t k_most_rows = 6;
constexpr const char* k_get_micromamba =
    "get micromamba, a single file that needs no root (https://mamba.readthedocs.io), and put it on PATH";

}  // namespace

Planner::Planner(PackageManagers managers, Progress progress)
    : m_managers(std::move(managers)), m_progress(std::move(progress)) {}

/// One that has failed once, most often for want of a network, would only fail again, and slowly.
void Planner::ask(PackageManager& manager, const std::function<void()>& question) {
  if (m_failures.contains(&manager)) return;
  try {
    question();
  } catch (const Error& error) {
    m_failures.emplace(&manager, error.finding());
  }
}

std::optional<Offer> Planner::offer(const Wanted& part) {
  const bool is_toolkit = part.kind == Wanted::Kind::toolkit;

  const auto [entry, is_new] = m_offers.try_emplace(part.describe() + (is_toolkit ? m_toolkit_manager->name() : ""));
  std::optional<Offer>& found = entry->second;
  if (!is_new) return found;
  for (const auto& manager : m_managers) {
    if (is_toolkit && manager.get() != m_toolkit_manager) continue;
    m_progress(formatted("Asking {} for {}", manager->name(), part.describe()));
    ask(*manager, [&] { found = manager->offer(part); });
    if (found) return found;
  }
  m_unavailable.push_back(part);
  return std::nullopt;
}

void Planner::spend(const Offer& offer) { m_spent.push_back(offer.requirements); }

std::optional<Plan> Planner::first_available(const std::vector<Shortfall>& ways) {
  for (const Shortfall& way : ways) {
    if (m_system_command.empty()) m_system_command = way.system_command;
    Plan plan{.system_command = way.system_command};
    // The last parts are shared by many ways, so one that is lacking rules those out at no cost.
    for (auto part = way.parts.rbegin(); part != way.parts.rend(); ++part) {
      const auto found = offer(*part);
      if (!found || has(m_spent, found->requirements)) break;
      plan.offers.insert(plan.offers.begin(), *found);
    }
    if (plan.offers.size() == way.parts.size()) return plan;
  }
  return std::nullopt;
}

std::optional<Plan> Planner::with_toolkit_of(PackageManager& manager, const Shortfalls& shortfalls) {
  m_toolkit_manager = &manager;
  const VersionRange wanted = shortfalls.wanted_toolkits();
  // Listing takes as long as solving, and a request for one release most often needs no list.
  if (const auto named = Version::parse(wanted.text()); named && named->parts.size() == 2) {
    if (auto found = first_available(shortfalls.with_new_toolkits({*named}))) return found;
    // Another manager may have that release. If none has, the lists say so.
    std::erase_if(m_unavailable, [&](const Wanted& part) {
      return part.kind == Wanted::Kind::toolkit && part.versions.text() == named->text();
    });
  }
  m_progress(formatted("Asking {} which toolkits it has", manager.name()));
  std::vector<Version> versions;
  ask(manager, [&] { versions = manager.toolkits(wanted); });
  for (const Version& version : versions) add_once(m_toolkits_seen.value(), version);
  return first_available(shortfalls.with_new_toolkits(versions));
}

std::optional<Plan> Planner::plan(const Shortfalls& shortfalls) {
  if (auto found = first_available(shortfalls.with_installed_toolkits(false))) return found;
  if (shortfalls.admits_new_toolkit()) {
    m_toolkits_seen.emplace();
    for (const auto& manager : m_managers) {
      if (auto found = with_toolkit_of(*manager, shortfalls)) return found;
    }
  }
  return first_available(shortfalls.with_installed_toolkits(true));
}

std::optional<Finding> Planner::obstacle() const {
  if (m_unavailable.empty() && !m_toolkits_seen) return std::nullopt;
  const std::string with_root = m_system_command.empty() ? "" : formatted("; or, with root, `{}`", m_system_command);
  if (m_managers.empty()) {
    return Finding{code::package_manager_not_found, Severity::error,
                   "installing needs micromamba, mamba, conda, pip or uv, and none is on PATH",
                   k_get_micromamba + with_root};
  }
  for (const auto& manager : m_managers) {
    if (m_failures.contains(manager.get())) return m_failures.at(manager.get());
  }
  Strings sources;
  for (const auto& manager : m_managers) add_once(sources, manager->source());
  Finding finding{code::package_not_found, Severity::error,
                  formatted("nothing in {} completes a toolchain for this request", listed(sources, "or"))};
  for (const Wanted& part : m_unavailable) {
    if (finding.details.size() < k_most_rows) add_once(finding.details, "not there: " + part.describe());
  }
  if (m_toolkits_seen && (m_unavailable.empty() || has(mapped(m_unavailable, &Wanted::kind), Wanted::Kind::toolkit))) {
    std::vector<Version> versions = *m_toolkits_seen;
    std::ranges::sort(versions);
    finding.details.push_back("toolkits there: " +
                              (versions.empty() ? "none" : joined(mapped(versions, &Version::text), ", ")));
  }
  finding.remedy =
      (has(sources, "conda-forge")
           ? "ask for other versions, or install it from NVIDIA or the distribution; conda-forge has nvcc from CUDA 12 "
             "on"
           : formatted("wheels hold no compiler, and no nvcc before CUDA 13; for those, {}", k_get_micromamba)) +
      with_root;
  return finding;
}

std::vector<Finding> Planner::warnings() const {
  return mapped(m_failures, [](const auto& failure) {
    Finding warning = failure.second;
    warning.severity = Severity::warning;
    return warning;
  });
}

}  // namespace cudapick
