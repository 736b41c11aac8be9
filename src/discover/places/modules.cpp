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

}  // namespace

void add_environment_modules(Machine& machine, Places& places) {
  static const Pattern k_wanted(
      formatted(R"((?i)(cuda|cudatoolkit|cudacore|{}|gcc|gcccore|gnu|llvm|clang)[-\d.]*)", separate_library_pattern()));
  for (const Path& folder : machine.path_list("MODULEPATH")) {
    for (const Path& module : machine.children(folder, k_wanted)) {
      add_paths_in(machine, module, module.filename().string(), 2, places);
    }
  }
}

}  // namespace cudapick
