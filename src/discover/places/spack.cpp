#include "catalog/libraries.hpp"
#include "discover/places/places.hpp"
#include "machine/typed_path.hpp"

namespace cudapick {
namespace {

/// Prefixes are `NAME-VERSION-HASH`, below a platform's folder and, before Spack 1.0, a compiler's.
void add_prefixes_below(Machine& machine, const Path& folder, int levels, Places& places) {
  static const Pattern k_prefix(R"((.+?)-\d.*-[a-z2-7]{32})");
  for (const Path& child : machine.children(folder)) {
    const std::string name = child.filename().string();
    if (const auto package = k_prefix.match(name)) {
      const bool wanted =
          has(Strings{"cuda", "gcc", "llvm"}, package->front()) || is_separate_library(package->front());
      if (wanted) places.push_back(other_place(child, "Spack"));
    } else if (levels > 0 && name != "bin" && !name.starts_with('.')) {
      add_prefixes_below(machine, child, levels - 1, places);
    }
  }
}

}  // namespace

void add_spack_packages(Machine& machine, Places& places) {
  std::vector<Path> roots = typed_paths(machine, machine.variable("SPACK_ROOT"));
  for (const Path& root : {machine.home() / "spack", Path("/opt/spack")}) add_once(roots, root);
  for (const Path& root : roots) add_prefixes_below(machine, root / "opt/spack", 2, places);
}

}  // namespace cudapick
