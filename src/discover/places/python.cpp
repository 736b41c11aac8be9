#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/places/places.hpp"
#include "discover/python_environment.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {
void add_wheels(Machine& machine, const Path& packages, const Origin& origin, Places& places) {
  for (const Path& wheel : machine.children(packages / "nvidia")) places.push_back({wheel, origin});
  for (const LibraryKind* kind : separate_libraries()) {
    if (!kind->wheel_folder.empty() && machine.is_folder(packages / kind->wheel_folder))
      places.push_back({packages / kind->wheel_folder, origin});
  }
}

void add_python_prefix(Machine& machine, const Place& place, Places& places) {
  static const Pattern k_python(R"(python3(\.\d+t?)?)");
  places.push_back({k_on_windows ? place.prefix / "Library" : place.prefix, place.origin});
  Origin wheel_origin = place.origin;
  if (wheel_origin.rank != Rank::other) ++wheel_origin.order;
  if constexpr (k_on_windows) {
    for (const char* packages : {"Lib\\site-packages", "site-packages"})
      add_wheels(machine, place.prefix / packages, wheel_origin, places);
    return;
  }
  for (const Path& python : machine.children(place.prefix / "lib", k_python)) {
    for (const char* packages : {"site-packages", "dist-packages"}) {
      add_wheels(machine, python / packages, wheel_origin, places);
    }
  }
}

void add_active_environments(Machine& machine, Places& places) {
  int order = 0;
  for (const std::string& variable : variables_that(Use::names_environment)) {
    for (const Path& prefix : typed_paths(machine, machine.variable(variable))) {
      add_python_prefix(machine, {prefix, {Rank::active_environment, order, variable}}, places);
    }
    order += 2;
  }
}

void add_named_python(Machine& machine, const Needs& needs, Places& places) {
  const auto python = needs.python ? find_chosen_environment(machine, needs) : std::nullopt;
  if (!python) return;
  Places wheels;
  add_wheels(machine, python->site_packages, {Rank::active_environment, -1, "the Python environment"}, wheels);
  for (const Place& wheel : wheels) {
    const auto is_active = [&](const Place& place) {
      return place.prefix == wheel.prefix && place.origin.rank == Rank::active_environment;
    };
    if (std::ranges::none_of(places, is_active)) places.push_back(wheel);
  }
}

void add_other_pythons(Machine& machine, Places& places) {
  std::vector<Path> prefixes = {machine.home() / ".local", "/usr/local"};
  for (const Path& python : machine.programs("python3")) {
    add_once(prefixes, machine.real(python.parent_path()).parent_path());
  }
  for (const Path& prefix : prefixes) add_python_prefix(machine, other_place(prefix, "pip"), places);
  for (const Path& packages : machine.path_list("PYTHONPATH")) {
    add_wheels(machine, packages, {Rank::other, 0, "PYTHONPATH"}, places);
  }
}

}  // namespace cudapick
