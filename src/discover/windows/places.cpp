#include "discover/windows/places.hpp"

#include "discover/windows/saved_variables.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick::windows {
namespace {

void add_installers_places(Machine& machine, Places& places) {
  const std::string key = R"(HKLM\SOFTWARE\NVIDIA Corporation\GPU Computing Toolkit\CUDA\)";
  for (const auto& [name, unused] : machine.registry(key)) {
    if (!name.ends_with('\\')) continue;
    const Path root = cleaned(value_of(machine.registry(key + name), "INSTALLDIR"));
    if (root.is_absolute()) places.push_back(other_place(tidy_path(root), "the registry"));
  }
  for (int major = 9; major < 20; ++major) {
    for (int minor = 0; minor < 10; ++minor) {
      const std::string name = formatted("CUDA_PATH_V{}_{}", major, minor);
      for (const Path& root : typed_paths(machine, machine.variable(name))) places.push_back(other_place(root, name));
    }
  }
  const Path programs = system_folder(machine, "PROGRAMFILES", "Program Files");
  for (const char* family : {"NVIDIA GPU Computing Toolkit\\CUDA", "NVIDIA\\CUDNN"}) {
    for (const Path& root : machine.children(programs / family)) places.push_back(other_place(root, "Program Files"));
  }
}

void add_unpacked(Machine& machine, Places& places) {
  static const Pattern k_archive(R"((?i)(cuda|cudnn)([-_]?(windows|v?\d).*)?)");
  static const Pattern k_release(R"((?i)v?\d+\.\d+.*)");
  const Path drive = system_folder(machine, "PROGRAMFILES", "Program Files").root_path();
  for (const Path& folder : {drive, drive / "tools", machine.home(), machine.home() / "Downloads"}) {
    for (const Path& child : machine.children(folder, k_archive)) {
      places.push_back(other_place(child, "an unpacked archive"));
      // Explorer unpacks an archive into a folder of the archive's name.
      for (const Pattern* name : {&k_archive, &k_release}) {
        for (const Path& inner : machine.children(child, *name))
          places.push_back(other_place(inner, "an unpacked archive"));
      }
    }
  }
}

void add_pythons(Machine& machine, Places& places) {
  const Path local = machine.variable("LOCALAPPDATA");
  const Path roaming = machine.variable("APPDATA");

  std::vector<Path> pythons = machine.children(local / "Programs\\Python");
  append(pythons, machine.children(roaming / "Python"));
  for (const Path& python : machine.programs("python"))
    append(pythons, {python.parent_path(), python.parent_path().parent_path()});
  for (const Path& prefix : pythons) {
    if (prefix.is_absolute()) add_python_prefix(machine, other_place(prefix, "pip"), places);
  }
}

}  // namespace

void watch_gpus(Machine& machine) {
  // It has BootId.
  machine.registry(R"(HKLM\System\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters)");
  machine.registry(R"(HKLM\System\CurrentControlSet\Services\nvlddmkm\Enum)");
}

Places find_places(Machine& machine, Reach reach) {
  Places places;
  add_active_environments(machine, places);
  int order = 4;
  for (const std::string& name : missed_variables(machine)) {
    for (const Path& root : typed_paths(machine, saved_variable(machine, name)))
      places.push_back({without_subfolder(root), {Rank::preference, ++order, "the saved " + name}});
  }
  for (const Path& folder : machine.search_path()) {
    if (contains(lowercase(folder.string()), "cudnn"))
      places.push_back({without_subfolder(folder), {Rank::search_path, ++order, "PATH"}});
  }
  if (reach == Reach::likely) return places;
  add_installers_places(machine, places);
  add_installed_places(machine, places);
  add_unpacked(machine, places);
  add_conda_environments(machine, places);
  add_pythons(machine, places);
  return places;
}

}  // namespace cudapick::windows
