#include "install/shortfall.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "install/store.hpp"
#include "os/system.hpp"
#include "resolve/architectures.hpp"
#include "resolve/fit.hpp"
#include "resolve/ranking.hpp"
#include "resolve/remedies.hpp"
#include "resolve/targets.hpp"

namespace cudapick {
namespace {

template <class Kind>
bool names_a_place(const Pinned<Kind>& pinned) {
  return std::ranges::any_of(pinned.followed, &Pin<Kind>::is_path);
}

/// How many of the versions from 5.0.0 to 49.9.9 lie in a range.
int admitted_compilers(const VersionRange& range) {
  int count = 0;
  for (int number = 500; number < 5000; ++number)
    count += range.contains({{number / 100, number / 10 % 10, number % 10}}) ? 1 : 0;
  return count;
}

/// A bound that changes nothing is left out, so that messages stay short.
VersionRange bounded(const VersionRange& range, const std::string& bound) {
  const VersionRange both = narrowed(range, bound);
  return admitted_compilers(both) == admitted_compilers(range) ? range : both;
}

bool is_component(const LibraryNeed& need) { return !library_kind(need.name).is_separate; }

}  // namespace

Shortfalls::Shortfalls(Inventory inventory, const Needs& needs, Prover prove)
    : m_inventory(as_builder(std::move(inventory), needs)),
      m_needs(with_settings(needs, m_inventory.settings)),
      m_prove(std::move(prove)) {}

SearchResult Shortfalls::attempt(const Toolkit& toolkit, const std::vector<LibraryNeed>& libraries) const {
  Needs needs = m_needs;
  needs.libraries = libraries;
  const auto copies = [&](const LibraryNeed& need) { return pinned_libraries(m_inventory, m_needs, need.name); };
  const Shortlist shortlist{{{&toolkit}}, pinned_compilers(m_inventory, m_needs), mapped(libraries, copies)};
  return search(m_inventory, needs, shortlist, m_prove, SearchDepth::exhaustive);
}

bool Shortfalls::meets_request(const Toolkit& toolkit) const {
  return !toolkit_misfit(toolkit, m_needs, wanted_architectures(m_needs.architectures, m_inventory.driver));
}

bool Shortfalls::has_host_within_bounds(const Toolkit& toolkit) const {
  return std::ranges::any_of(pinned_compilers(m_inventory, m_needs).parts, [&](const Compiler* compiler) {
    return !host_misfit(toolkit, *compiler, m_needs.allows_unsupported_compiler);
  });
}

Wanted Shortfalls::cross_runtime_for(const Toolkit& toolkit) const {
  const std::string& processor = m_inventory.cross_processor;
  return {.kind = Wanted::Kind::cross_runtime,
          .name = processor,
          .release = toolkit.version.release(),
          .processor = processor};
}

/// Alternatives, best first.
std::vector<Wanted> Shortfalls::hosts_for(const Toolkit& toolkit) const {
  const Pinned<Compiler> pinned = pinned_compilers(m_inventory, m_needs);
  if (names_a_place(pinned)) return {};
  const HostDemand demand = m_needs.hosts.empty() ? HostDemand{} : m_needs.hosts[0].demand.value_or(HostDemand{});
  const bool is_gcc = demand.family == Family::gcc;
  if (demand.family == Family::msvc || (!is_gcc && !m_inventory.cross_processor.empty())) return {};
  CompilerBounds bounds = is_gcc ? toolkit.gcc : toolkit.clang;
  if (m_needs.allows_unsupported_compiler) bounds = {};

  const VersionRange admitted = bounded(demand.versions, bounds.lowest ? formatted(">={}", *bounds.lowest) : "");
  const Version untroubled = newest_untroubled_gcc(toolkit);
  const std::string safe_bound = is_gcc && untroubled.known() ? "<=" + untroubled.text() : "";
  const std::string bound = bounds.highest ? formatted("<={}", *bounds.highest) : "";
  std::vector<Wanted> hosts;
  for (const std::string& highest : {safe_bound.empty() ? bound : safe_bound, bound}) {
    VersionRange range = bounded(admitted, highest);
    // Those that are here have been tried. Another Clang may pass for the older library that comes with it.
    for (const Compiler* compiler : pinned.parts) {
      const bool is_ours = has(mapped(compiler->origins, &Origin::via), Via::install);
      if (compiler->family == demand.family && range.contains(compiler->version) &&
          (is_ours || (is_gcc && compiler->defects.empty())))
        range = narrowed(range, formatted("!={}", compiler->version.major()));
    }
    if (admitted_compilers(range) == 0 || (!hosts.empty() && hosts[0].versions.text() == range.text())) continue;
    hosts.push_back({.kind = Wanted::Kind::host, .name = is_gcc ? "gcc" : "clang", .versions = range});
    hosts.back().processor = m_inventory.cross_processor;
    if (!is_gcc && untroubled.known()) hosts.back().newest_gcc = untroubled.major();
  }
  return hosts;
}

/// Those that are asked for and those that their headers include, unless the toolkit or the framework has them.
std::vector<LibraryNeed> Shortfalls::components_to_fetch(const Toolkit& toolkit) const {
  std::vector<LibraryNeed> needs = m_needs.libraries;
  for (size_t index = 0; index < needs.size(); ++index) {
    for (const std::string& name : library_kind(needs[index].name).required_components) {
      if (!has(mapped(needs, &LibraryNeed::name), name)) needs.push_back({name});
    }
  }
  std::erase_if(needs, [&](const LibraryNeed& need) {
    if (!is_component(need)) return true;
    // The framework's are joined to a toolkit only once it is here.
    if (toolkit.root.empty()) return !m_needs.roots_of(need.name).empty() && need.versions.text().empty();
    return std::ranges::any_of(toolkit.components, [&](const Library& component) {
      return component.name == need.name && !library_misfit(toolkit, component, need);
    });
  });
  return needs;
}

/// Nothing when one is lacking that cannot be fetched.
std::optional<std::vector<Wanted>> Shortfalls::libraries_for(const Toolkit& toolkit, bool can_try) const {
  std::vector<Wanted> libraries;
  if (const auto lacking = components_to_fetch(toolkit); !lacking.empty() && !toolkit.root.empty()) {
    // Nothing can be joined to a toolkit on Windows. One part holds them all, since they share what they depend on.
    if (k_on_windows) return std::nullopt;
    libraries.push_back({Wanted::Kind::library,
                         lacking[0].name,
                         lacking[0].versions,
                         toolkit.version.release(),
                         {lacking.begin() + 1, lacking.end()}});
  }
  for (const LibraryNeed& need : m_needs.libraries) {
    if (is_component(need)) continue;
    const Pinned<Library> pinned = pinned_libraries(m_inventory, m_needs, need.name);
    const auto fits = [&](const Library* copy) {
      return !library_misfit(toolkit, *copy, need) && !target_misfit(*copy, m_needs);
    };
    if (std::ranges::any_of(pinned.parts, fits) && (!can_try || attempt(toolkit, {need}).toolchain)) continue;
    // Neither conda-forge nor the wheels have the archives.
    if (names_a_place(pinned) || (need.is_static && !need.or_shared)) return std::nullopt;
    if (!library_kind(need.name).is_fetchable()) return std::nullopt;
    const VersionRange versions = versions_with_gpu_code(need, m_inventory, m_needs);
    libraries.push_back({Wanted::Kind::library, need.name, versions, toolkit.version.release()});
  }
  return libraries;
}

std::vector<Shortfall> Shortfalls::completed(const Shortfall& start, const Toolkit& toolkit, bool has_host,
                                             bool can_try) const {
  const auto libraries = libraries_for(toolkit, can_try);
  // The packages of libraries would be this machine's.
  const bool is_cross = !m_inventory.cross_processor.empty();
  if (!libraries || (is_cross && !libraries->empty())) return {};
  std::vector<Shortfall> ways(has_host ? 1 : 0, start);
  for (const Wanted& host : hosts_for(toolkit)) {
    if (has_host) break;
    Shortfall& way = ways.emplace_back(start);
    if (way.parts.empty() && m_needs.hosts.empty() && !is_cross)
      way.system_command = gcc_install_command(m_inventory.system, toolkit, m_inventory.compilers);
    way.parts.push_back(host);
  }
  for (Shortfall& way : ways) append(way.parts, *libraries);
  return ways;
}

std::vector<Shortfall> Shortfalls::with_installed_toolkits(bool last_resort) const {
  std::vector<const Toolkit*> toolkits = pinned_toolkits(m_inventory, m_needs).parts;
  sort_toolkits(toolkits);
  std::vector<Shortfall> ways;
  for (const Toolkit* toolkit : toolkits) {
    const bool is_for_elsewhere = m_needs.architectures && !m_needs.architectures->native;
    const bool cannot_run = !is_for_elsewhere && gpu_fit(*toolkit, m_inventory.driver).obstacle;
    if (cannot_run != last_resort) continue;
    if (toolkit->defects.size() == 1 && toolkit->defects[0].code == code::cross_compiler) {
      Toolkit whole = *toolkit;
      whole.defects.clear();
      if (meets_request(whole))
        append(ways, completed({{cross_runtime_for(whole)}}, whole, has_host_within_bounds(whole), false));
    }
    if (!meets_request(*toolkit)) continue;
    const SearchResult bare = attempt(*toolkit, {});
    if (!bare.toolchain && bare.setbacks.back().culprit == Culprit::toolkit) continue;
    append(ways, completed({}, *toolkit, bare.toolchain.has_value(), bare.toolchain.has_value()));
  }
  std::erase_if(ways, [](const Shortfall& way) { return way.parts.empty(); });
  std::ranges::stable_sort(ways, {}, [](const Shortfall& way) { return way.parts.size(); });
  return ways;
}

std::vector<Shortfall> Shortfalls::with_new_toolkits(const std::vector<Version>& offered) const {
  std::vector<int> asked =
      mapped(wanted_architectures(m_needs.architectures, m_inventory.driver), &Architecture::number);
  if (m_inventory.driver) append(asked, mapped(m_inventory.driver->gpus, &Gpu::architecture));
  Inventory widened = m_inventory;
  for (const Version& version : offered) widened.toolkits.push_back(expected_toolkit(version, asked));
  std::vector<const Toolkit*> toolkits = pinned_toolkits(widened, m_needs).parts;
  sort_toolkits(toolkits);
  // Whoever has a release that only needs mending most likely wants that release.
  const auto own = std::ranges::find_if(toolkits, [](const Toolkit* toolkit) { return !toolkit->root.empty(); });
  const Version own_release = own == toolkits.end() ? Version{} : (*own)->version.release();

  const bool is_unpinned = m_needs.toolkits.empty() && m_inventory.toolkits.empty();
  const std::vector<Architecture> wished = m_needs.project_architectures.value_or(ArchitectureList{}).named;
  using Demerits = std::tuple<bool, bool, size_t, bool, bool>;
  std::vector<std::pair<Demerits, Shortfall>> ranked;
  for (const Toolkit* toolkit : toolkits) {
    if (!toolkit->root.empty() || !meets_request(*toolkit)) continue;
    Wanted part{Wanted::Kind::toolkit, "cuda", narrowed({}, toolkit->version.text()), toolkit->version.release()};
    part.components = components_to_fetch(*toolkit);
    const bool has_host = has_host_within_bounds(*toolkit);
    const GpuFit fit = gpu_fit(*toolkit, m_inventory.driver);
    const bool lacks_wished = std::ranges::any_of(
        wished, [&](const Architecture& one) { return !why_not_compilable(*toolkit, one).empty(); });
    Shortfall start{{part}, is_unpinned ? toolkit_install_command(m_inventory, m_needs) : ""};
    if (!m_inventory.cross_processor.empty()) start = {{part, cross_runtime_for(*toolkit)}};
    for (const Shortfall& way : completed(start, *toolkit, has_host, false)) {
      ranked.emplace_back(Demerits(lacks_wished, fit.obstacle.has_value(), way.parts.size(),
                                   part.release != own_release, !fit.required.empty()),
                          way);
    }
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<Demerits, Shortfall>::first);
  return mapped(ranked, &std::pair<Demerits, Shortfall>::second);
}

std::vector<Shortfall> Shortfalls::with_better_host(const Toolkit& toolkit) const {
  return completed({}, toolkit, false, false);
}

bool Shortfalls::admits_new_toolkit() const { return !names_a_place(pinned_toolkits(m_inventory, m_needs)); }

VersionRange Shortfalls::wanted_toolkits() const {
  if (m_needs.toolkits.empty() || !is_pin(m_needs.toolkits[0].setting.origin.rank)) return {};
  return m_needs.toolkits[0].demand.value_or(VersionRange{});
}

Strings Shortfalls::pinning_variables() const {
  Strings names;
  const auto add = [&](const auto& pinned) {
    for (const auto& pin : pinned.followed) {
      if (pin.is_path && (pin.origin.rank == Rank::variable || pin.origin.rank == Rank::setting))
        add_once(names, pin.origin.source);
    }
  };
  add(pinned_compilers(m_inventory, m_needs));
  for (const LibraryNeed& need : m_needs.libraries) add(pinned_libraries(m_inventory, m_needs, need.name));
  add(pinned_toolkits(m_inventory, m_needs));
  return names;
}

}  // namespace cudapick
