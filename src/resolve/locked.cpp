#include "resolve/locked.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "request/lock_file.hpp"

namespace cudapick {
namespace {

template <class Kind, class Filter>
void compare(const std::string& name, const VersionRange& locked, const std::vector<Kind>& parts, Filter counts,
             std::vector<Strings>& rows) {
  std::vector<Version> here;
  for (const Kind& part : parts) {
    if (part.defects.empty() && counts(part)) add_once(here, part.version);
  }
  if (std::ranges::any_of(here, [&](const Version& version) { return locked.contains(version); })) return;
  std::ranges::sort(here);
  rows.push_back({name, "locked: " + locked.text(),
                  "here: " + (here.empty() ? "none" : joined(mapped(here, &Version::text), ", "))});
}

}  // namespace

Finding with_lock_difference(Finding refusal, const Inventory& inventory, const Needs& needs) {
  const Needs lock = parse_needs({filtered(needs.request.settings, is_from_lock)});
  if (lock.toolkits.empty() || lock.hosts.empty()) return refusal;
  const VersionRange toolkits = lock.toolkits[0].demand.value_or(VersionRange{});
  const HostDemand demand = lock.hosts[0].demand.value_or(HostDemand{});
  const int major = Version::parse(toolkits.text()).value_or(Version{}).major();
  std::vector<Library> libraries = inventory.libraries;
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (toolkits.contains(toolkit.version)) append(libraries, toolkit.components);
  }
  std::vector<Strings> rows;
  compare(
      "CUDA", toolkits, inventory.toolkits, [](const Toolkit&) { return true; }, rows);
  compare(
      title(demand.family), demand.versions, inventory.compilers,
      [&](const Compiler& compiler) { return compiler.family == demand.family; }, rows);
  for (const LibraryNeed& need : lock.libraries) {
    compare(
        library_kind(need.name).title, need.versions, libraries,
        [&](const Library& copy) { return copy.name == need.name && copy.cuda.major() == major; }, rows);
  }
  refusal.asks_for_install = false;
  refusal.remedy =
      "fetch the locked versions with `cudapick install --locked`, or update the lock with `cudapick lock`";
  if (rows.empty()) return refusal;
  return {code::lock_mismatch, Severity::error,
          formatted("this machine lacks versions that {} names", k_lock_file_name), refusal.remedy, aligned(rows)};
}

}  // namespace cudapick
