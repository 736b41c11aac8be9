#include "catalog/mechanisms.hpp"

namespace cudapick {

const Strings& mechanism_names() {
  static const Strings k_names = {"variables",     "search-paths", "view",      "launcher", "header-repair",
                                  "guard-headers", "shims",        "run-paths", "watcher"};
  return k_names;
}

const std::string& name_of(MechanismKind kind) { return mechanism_names().at(static_cast<size_t>(kind)); }

std::optional<MechanismKind> mechanism_named(std::string_view name) {
  const auto found = std::ranges::find(mechanism_names(), name);
  if (found == mechanism_names().end()) return std::nullopt;
  return static_cast<MechanismKind>(found - mechanism_names().begin());
}

}  // namespace cudapick
