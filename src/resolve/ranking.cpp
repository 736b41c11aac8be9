#include "resolve/ranking.hpp"

#include <tuple>

#include "catalog/layouts.hpp"

namespace cudapick {
namespace {

/// Sorts by `key`, then newest first, then by `place`.
template <class Kind, class Key>
void sort_parts(std::vector<const Kind*>& parts, Key key, Path Kind::*place) {
  std::ranges::sort(parts, [&](const Kind* one, const Kind* other) {
    const auto first = key(*one);
    const auto second = key(*other);
    return std::tie(first, other->version, one->*place) < std::tie(second, one->version, other->*place);
  });
}

std::pair<Rank, int> strength(const Part& part) {
  return part.origins.empty() ? std::pair(Rank::other, 0) : std::pair(part.origins[0].rank, part.origins[0].order);
}

bool was_shipped_with(const Library& library, const Toolkit& toolkit) {
  Path shipment = toolkit.root;
  for (int level = 0; level < layout_kind(toolkit.layout).shipment_depth; ++level) shipment = shipment.parent_path();
  return shipment != "/usr" && library.prefix.generic_string().append("/").starts_with(shipment.generic_string() + "/");
}

}  // namespace

void sort_toolkits(std::vector<const Toolkit*>& toolkits) { sort_parts(toolkits, strength, &Toolkit::root); }

void sort_hosts(std::vector<const Compiler*>& hosts, const std::optional<Compiler>& project_compiler) {
  const bool likes_clang = project_compiler && project_compiler->family == Family::clang;
  const auto key = [&](const Compiler& host) {
    const bool is_other_family = (host.family == Family::clang) != likes_clang;
    return std::tuple(strength(host), host.family == Family::other, is_other_family && host.family != Family::other);
  };
  sort_parts(hosts, key, &Compiler::cxx);
}

void sort_copies(std::vector<const Library*>& copies, const Toolkit& toolkit, bool static_first) {
  const auto key = [&](const Library& library) {
    const auto shipped =
        was_shipped_with(library, toolkit) ? std::pair(Rank::search_path, -1) : std::pair(Rank::other, 0);
    return std::pair(library.is_static != static_first, std::min(strength(library), shipped));
  };
  sort_parts(copies, key, &Library::file);
}

}  // namespace cudapick
