#include "discover/places/installed.hpp"

#include "discover/places/places.hpp"
#include "os/folders.hpp"

namespace cudapick {

Path store_folder(const Path& data_folder) { return data_folder / k_store_name; }

std::vector<Path> prefixes_marked(const Path& store, const Strings& names, std::string_view ending) {
  std::vector<Path> prefixes;
  for (const std::string& name : names) {
    if (name.ends_with(ending) && !name.starts_with('.')) prefixes.push_back(store / Path(name).stem());
  }
  return prefixes;
}

void add_installed_places(Machine& machine, Places& places) {
  const Origin origin{Rank::other, 0, "cudapick install", Via::install};
  const Path store = store_folder(machine.data_folder());
  for (const Path& prefix : prefixes_marked(store, machine.names(store), k_receipt_ending)) {
    places.push_back({prefix, origin});
    add_wheels(machine, prefix, origin, places);
  }
}

}  // namespace cudapick
