#include "discover/additions.hpp"

#include "catalog/libraries.hpp"
#include "catalog/processors.hpp"
#include "discover/cuda_files.hpp"
#include "discover/places/installed.hpp"
#include "discover/places/places.hpp"
#include "discover/toolkit_probe.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

std::vector<Library> components_at(Machine& machine, const Path& prefix, const Version& release) {
  Toolkit shape{{.version = release}, prefix};
  shape.include_dirs = {prefix / "include"};
  shape.library_dirs = {prefix / "lib"};
  find_components(machine, shape);
  return std::move(shape.components);
}

void join(Machine& machine, Toolkit& toolkit, const Library& component, bool displaces) {
  const auto own = std::ranges::find(toolkit.components, component.name, &Library::name);
  if (own == toolkit.components.end()) {
    toolkit.components.push_back(component);
  } else if (displaces && !machine.same_file(own->include_dir, component.include_dir)) {
    *own = component;
  }
}

/// Headers then match the libraries that the framework loads. Another minor release keeps those that suit its nvcc.
void join_frameworks_own(Machine& machine, const Needs& needs, Toolkit& toolkit) {
  Version cuda;
  for (const auto& need : needs.toolkits) {
    if (need.setting.origin.rank == Rank::framework) cuda = Version::parse(need.setting.value).value_or(Version{});
  }
  if (cuda.major() != toolkit.version.major()) return;
  std::vector<Path> prefixes;
  for (const LibraryKind& kind : library_kinds()) {
    for (const Setting& root : needs.roots_of(kind.name)) {
      if (!kind.is_separate && root.origin.rank == Rank::framework) add_once(prefixes, root.value);
    }
  }
  for (const Path& prefix : prefixes) {
    for (const Library& component : components_at(machine, prefix, toolkit.version.release()))
      join(machine, toolkit, component, cuda == toolkit.version.release());
  }
}

bool is_asked_in_place_of_own(const Needs& needs, const Toolkit& toolkit, const Library& component) {
  const auto need = std::ranges::find(needs.libraries, component.name, &LibraryNeed::name);
  const auto own = std::ranges::find(toolkit.components, component.name, &Library::name);
  return need != needs.libraries.end() && own != toolkit.components.end() && !need->versions.contains(own->version) &&
         need->versions.contains(component.version);
}

void join_installed(Machine& machine, const Needs& needs, Toolkit& toolkit) {
  for (const Path& prefix : installed_additions(machine, "", toolkit.version.release())) {
    if (find_cross_processor(split(prefix.filename().string(), "-").at(0)) != nullptr) continue;
    Places places;
    if (const Path target = target_folder(machine, prefix); !target.empty()) places.push_back({prefix / target});
    add_wheels(machine, prefix, {}, places);
    for (const Place& place : places) {
      for (const Library& component : components_at(machine, place.prefix, toolkit.version.release()))
        join(machine, toolkit, component, is_asked_in_place_of_own(needs, toolkit, component));
    }
  }
}

}  // namespace

void complete_toolkits(Machine& machine, const Needs& needs, std::vector<Toolkit>& toolkits) {
  // Wheels for Windows lack the import libraries.
  if constexpr (k_on_windows) return;
  for (Toolkit& toolkit : toolkits) {
    if (!toolkit.defects.empty()) continue;
    join_frameworks_own(machine, needs, toolkit);
    join_installed(machine, needs, toolkit);
  }
}

std::vector<Library> added_components(const Toolkit& toolkit) {
  return filtered(toolkit.components, [&](const Library& component) {
    return !component.prefix.empty() && component.prefix != toolkit.root;
  });
}

std::vector<Path> installed_additions(Machine& machine, const std::string& name, const Version& release) {
  const Path store = store_folder(machine.data_folder());
  const std::string ending = addition_name(name, release);
  return filtered(prefixes_marked(store, machine.names(store), k_receipt_ending), [&](const Path& prefix) {
    // A second folder of one name ends in `_2`.
    const std::string own = prefix.filename().string();
    return own.ends_with(ending) || contains(own, ending + "_");
  });
}

std::string addition_name(const std::string& component, const Version& release) {
  return formatted("{}-cuda{}", component, release);
}

}  // namespace cudapick
