#include "catalog/libraries.hpp"
#include "discover/places/places.hpp"
#include "machine/typed_path.hpp"

// Modules that are not loaded. Their files are programs in Tcl or Lua, so they are only read for the paths in them.
namespace cudapick {
namespace {

void add_paths_in(Machine& machine, const Path& module, const std::string& name, int levels, Places& places) {
  if (machine.is_folder(module)) {
    if (levels == 0) return;
    for (const Path& child : machine.children(module)) {
      add_paths_in(machine, child, name + "/" + child.filename().string(), levels - 1, places);
    }
    return;
  }
  static const Pattern k_path(R"([\s"'{=](/[\w.+@/-]+))");
  const std::string source = "module " + replaced(name, ".lua", "");
  const std::string version = replaced(module.filename().string(), ".lua", "");
  std::vector<Path> prefixes;
  for (const Strings& found : k_path.find_all(machine.read(module, 1 << 16).value_or(""))) {
    const Path path = without_subfolder(tidy_path(found[0]));
    // Many files build the path from the module's own version.
    for (const Path& prefix : {path, path / version, Path(path.string() + version)}) add_once(prefixes, prefix);
  }
  for (const Path& prefix : prefixes) {
    if (machine.is_folder(prefix)) places.push_back(other_place(prefix, source));
  }
}

/// Many sites sort their modules into classes, as in `system/CUDA/12.4`. A flat tree has too many folders to open all.
void add_modules_under(Machine& machine, const Path& folder, const std::string& class_name, int levels,
                       Places& places) {
  constexpr size_t k_most_classes = 64;
  static const Pattern k_wanted(formatted(
      R"((?i)((nvidia|lib)[-_]?)?(cuda|{}|gcc|gnu|llvm|clang)([-_.]?(toolkit|core|sdk|native|cuda|v?\d+))*(\.lua)?)",
      separate_library_pattern()));
  static const Pattern k_class(
      R"((?i)system|devel|dev|development|compilers?|lang|languages|libs?|librar(y|ies)|numlib|tools|apps|core|gpu|nvidia)");
  const Strings names = machine.names(folder);
  for (const std::string& name : names) {
    if (k_wanted.matches(name)) {
      add_paths_in(machine, folder / name, class_name + name, 2, places);
    } else if (levels > 0 && (k_class.matches(name) || (class_name.empty() && names.size() <= k_most_classes))) {
      add_modules_under(machine, folder / name, class_name + name + "/", levels - 1, places);
    }
  }
}

}  // namespace

void add_environment_modules(Machine& machine, Places& places) {
  for (const Path& folder : machine.path_list("MODULEPATH")) add_modules_under(machine, folder, "", 2, places);
}

}  // namespace cudapick
