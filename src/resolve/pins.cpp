#include "resolve/pins.hpp"

#include "os/shell_hints.hpp"

namespace cudapick {
namespace {

/// Discovery marks the part that a path leads to with the setting's origin. A snapshot has only the paths themselves.
template <class Kind>
Pin<Kind> path_pin(const Setting& setting, std::function<std::vector<Path>(const Kind&)> paths_of) {
  const auto admits = [setting, paths_of](const Kind& part) {
    return has(part.origins, setting.origin) || has(paths_of(part), Path(cleaned(setting.value)));
  };
  return {setting.origin, as_typed(setting), admits, true};
}

template <class Kind>
Pinned<Kind> apply_pins(std::vector<const Kind*> parts, std::vector<Pin<Kind>> pins) {
  std::vector<Origin> variables;
  for (const Kind* part : parts) {
    for (const Origin& origin : part->origins) {
      if (origin.rank == Rank::variable) add_once(variables, origin);
    }
  }
  for (const Origin& origin : variables) {
    pins.push_back({origin, origin.source, [origin](const Kind& part) { return has(part.origins, origin); }, true});
  }
  std::erase_if(pins, [](const Pin<Kind>& pin) { return !is_pin(pin.origin.rank); });
  std::ranges::stable_sort(pins, {}, &Pin<Kind>::origin);

  Pinned<Kind> pinned{std::move(parts)};
  for (const Pin<Kind>& pin : pins) {
    std::vector<const Kind*> admitted = pinned.parts;
    std::erase_if(admitted, [&](const Kind* part) { return !pin.admits(*part); });
    if (admitted.empty() && !pinned.followed.empty()) {
      pinned.overruled.push_back(pin);
    } else {
      pinned.followed.push_back(pin);
      pinned.parts = std::move(admitted);
    }
  }
  return pinned;
}

}  // namespace

Pinned<Toolkit> pinned_toolkits(const Inventory& inventory, const Needs& needs) {
  const auto pin_of = [](const PartNeed<VersionRange>& need) -> Pin<Toolkit> {
    const Setting& setting = need.setting;
    const auto& range = need.demand;
    if (!range) return path_pin<Toolkit>(setting, [](const Toolkit& t) { return std::vector{t.root, t.nvcc}; });
    return {setting.origin, as_typed(setting), [range](const Toolkit& t) { return range->contains(t.version); }};
  };
  return apply_pins(pointers_to(inventory.toolkits), mapped(needs.toolkits, pin_of));
}

Pinned<Compiler> pinned_compilers(const Inventory& inventory, const Needs& needs) {
  const auto pin_of = [](const PartNeed<HostDemand>& need) -> Pin<Compiler> {
    const Setting& setting = need.setting;
    const auto& demand = need.demand;
    if (!demand) return path_pin<Compiler>(setting, [](const Compiler& c) { return std::vector{c.cxx}; });
    return {setting.origin, as_typed(setting),
            [demand](const Compiler& c) { return c.family == demand->family && demand->versions.contains(c.version); }};
  };
  // A pin on an MPI wrapper leaves the compiler under it open.
  const auto hosts = filtered(needs.hosts, [&](const PartNeed<HostDemand>& need) {
    return !has(mapped(inventory.mpi_wrappers, &MpiWrapper::origin), need.setting.origin);
  });
  return apply_pins(pointers_to(inventory.compilers), mapped(hosts, pin_of));
}

Pinned<Library> pinned_libraries(const Inventory& inventory, const Needs& needs, const std::string& name) {
  std::vector<const Library*> copies = pointers_to(inventory.libraries);
  std::erase_if(copies, [&](const Library* library) { return library->name != name; });
  const auto pin_of = [](const Setting& setting) {
    return path_pin<Library>(setting, [](const Library& library) { return std::vector{library.prefix}; });
  };
  return apply_pins(std::move(copies), mapped(needs.roots_of(name), pin_of));
}

std::string how_to_drop(const Origin& origin, const std::string& text) {
  if (origin.rank == Rank::variable || origin.rank == Rank::setting)
    return formatted("`{}`", unset_hint(origin.source));
  if (origin.rank == Rank::framework) return formatted("leave `{}` out", origin.source);
  if (origin.rank == Rank::build_folder) return "start afresh in a new build folder";
  return formatted("leave `{}` out", text);
}

}  // namespace cudapick
