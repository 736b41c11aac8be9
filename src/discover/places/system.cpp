#include "catalog/layouts.hpp"
#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/places/places.hpp"
#include "machine/typed_path.hpp"

namespace cudapick {

void add_system_places(Machine& /*machine*/, Places& places) {
  int order = 0;
  for (const Path& root : default_roots())
    places.push_back({root, {Rank::system_default, order++, root.string(), Via::default_root}});
  for (const char* prefix : {"/usr/local", "/usr"})
    places.push_back({prefix, {Rank::system_default, order++, prefix, Via::folder}});
}

void add_unpacked_places(Machine& machine, Places& places) {
  static const Pattern k_telling(formatted("(?i).*(cuda|{}|nvidia|gcc|llvm|clang).*", separate_library_pattern()));
  static const Pattern k_standard("bin|sbin|etc|include|lib|lib64|libexec|man|share|src|games|\\..*");
  // A home folder also holds checkouts, which are not searched, so only the names of NVIDIA's archives count there.
  static const std::string k_archive =
      formatted(R"((?i)(lib)?(cuda|{})([-_]?(linux|v?\d).*)?)", separate_library_pattern());

  const auto add = [&](const Path& prefix) { places.push_back(place_in_folder(prefix, prefix.parent_path())); };
  const Path home = machine.home();
  for (const Path& top : {Path("/usr/local"), Path("/opt"), home / "opt", home / ".local/opt"}) {
    for (const Path& child : machine.children(top)) {
      if (k_standard.matches(child.filename().string())) continue;
      add(child);
      const bool is_family = k_telling.matches(child.filename().string()) && !machine.exists(child / "include");
      for (const Path& inner : machine.children(child)) {
        if (is_family || k_telling.matches(inner.filename().string())) add(inner);
      }
    }
  }
  for (const Path& folder : {home, home / ".local", home / "Downloads"}) {
    for (const Path& child : machine.children_of_busy(folder, k_archive)) add(child);
  }
  add(home / ".local");
  for (const std::string& variable : variables_that(Use::root_always)) {
    // Sites keep their releases side by side.
    for (const Path& named : typed_paths(machine, machine.variable(variable))) {
      if (!Pattern(k_archive).matches(named.filename().string())) continue;
      for (const Path& sibling : machine.children_of_busy(named.parent_path(), k_archive)) add(sibling);
    }
  }
}

void add_compiler_suites(Machine& machine, Places& places) {
  for (const Path& suite : machine.children("/opt/rh"))
    places.push_back(place_in_folder(suite / "root/usr", "/opt/rh"));
  static const Pattern k_llvm(R"(llvm-?\d+)");
  for (const char* folder : {"/usr/lib", "/usr/lib64"}) {
    for (const Path& llvm : machine.children(folder, k_llvm)) places.push_back(place_in_folder(llvm, folder));
  }
  for (const Path& llvm : machine.children("/usr/lib/llvm")) places.push_back(place_in_folder(llvm, "/usr/lib/llvm"));
  places.push_back(place_in_folder("/usr/lib/nvidia-cuda-toolkit", "/usr/lib"));
}

}  // namespace cudapick
