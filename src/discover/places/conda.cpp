#include <set>

#include "discover/places/installed.hpp"
#include "discover/places/places.hpp"
#include "discover/windows/places.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {

namespace {

/// Where the installers put a base environment unless they are told otherwise.
std::set<Path> usual_bases(Machine& machine) {
  const Path home = machine.home();
  std::set<Path> bases = {home / ".conda", home / ".local/share/mamba"};
  std::vector<Path> parents = {home, "/opt"};
  if constexpr (k_on_windows) {
    bases.insert(Path(machine.variable("APPDATA")) / "mamba");
    parents = {home, machine.variable("LOCALAPPDATA"), windows::system_folder(machine, "PROGRAMDATA", "ProgramData")};
  }
  for (const Path& parent : parents) {
    for (const char* name : {"conda", "miniconda", "miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba"})
      bases.insert(parent / name);
  }
  return bases;
}

}  // namespace

void add_conda_environments(Machine& machine, Places& places) {
  const Path home = machine.home();
  std::set<Path> bases = usual_bases(machine);
  for (const Path& root : typed_paths(machine, machine.variable("MAMBA_ROOT_PREFIX"))) bases.insert(root);
  for (const Path& conda : typed_paths(machine, machine.variable("CONDA_EXE"))) {
    bases.insert(conda.parent_path().parent_path());
  }

  std::set<Path> prefixes = bases;
  std::vector<Path> collections = mapped(bases, [](const Path& base) { return base / "envs"; });
  for (const char* variable : {"CONDA_ENVS_PATH", "CONDA_ENVS_DIRS"}) append(collections, machine.path_list(variable));
  for (const Path& collection : collections) {
    for (const Path& prefix : machine.children(collection)) prefixes.insert(prefix);
  }
  for (const std::string& line : lines_of(machine.read(home / ".conda/environments.txt").value_or(""))) {
    if (const Path prefix = cleaned(line); prefix.is_absolute()) prefixes.insert(tidy_path(prefix));
  }
  // mamba adds every prefix to the user's list of environments, also an unfinished one of cudapick's.
  const Path store = store_folder(machine.data_folder());
  for (const Path& prefix : prefixes) {
    if (!prefix.is_absolute() || lies_under(prefix, store)) continue;
    if (machine.is_folder(prefix / "conda-meta"))
      add_python_prefix(machine, other_place(tidy_path(prefix), "conda"), places);
  }
}

}  // namespace cudapick
