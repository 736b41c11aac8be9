#include "discover/places/places.hpp"

#include <set>

namespace cudapick {

Places find_places(Machine& machine, Reach reach) {
  Places places;
  add_active_environments(machine, places);
  add_system_places(machine, places);
  if (reach == Reach::likely) return places;
  for (const auto add :
       {add_installed_places, add_unpacked_places, add_compiler_suites, add_conda_environments, add_other_pythons,
        add_hpc_sdks, add_spack_packages, add_nix_packages, add_environment_modules}) {
    add(machine, places);
  }

  std::set<std::string> seen;
  std::erase_if(places, [&](const Place& place) { return !seen.insert(place.prefix.string()).second; });
  return places;
}

}  // namespace cudapick
