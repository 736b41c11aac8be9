#include "runtime/mending.hpp"

#include "catalog/runtime_libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/candidates.hpp"
#include "discover/cuda_files.hpp"
#include "discover/places/places.hpp"
#include "discover/windows/layout.hpp"
#include "discover/windows/places.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// Each folder that is added can bring another lack to light.
constexpr int k_most_additions = 12;

size_t count_of_clashes(const std::vector<LoadFault>& faults) {
  return faults.size() - static_cast<size_t>(std::ranges::count(faults, LoadFault::Kind::missing, &LoadFault::kind));
}

std::string reason_to_add(const LoadFault& fault) {
  if (fault.kind == LoadFault::Kind::missing) return "the loader finds no " + fault.library;
  return fault.symbol.empty() ? formatted("{} is older", fault.given)
                              : formatted("{} lacks {}", fault.given, fault.symbol);
}

}  // namespace

std::vector<Path> machine_library_folders(Machine& machine) {
  Places places;
  if constexpr (k_on_windows) {
    places = windows::find_places(machine, Reach::everything);
  } else {
    places = find_places(machine, Reach::everything);
  }
  for (const Path& nvcc : machine.programs("nvcc"))
    places.push_back(other_place(machine.real(nvcc).parent_path().parent_path(), "PATH"));
  for (const std::string& name : variables_that(Use::pins_toolkit)) {
    for (const Path& root : typed_paths(machine, machine.variable(name))) places.push_back(other_place(root, name));
  }
  std::vector<Path> folders;
  for (const Place& place : places) {
    // Those belong to other Python environments.
    if (place.prefix.parent_path().filename() == "nvidia" && contains(place.prefix.string(), "-packages")) continue;
    std::vector<Path> prefixes = place.companions;
    append(prefixes, {place.prefix, place.prefix / "extras/CUPTI", hpc_sdk_math_libraries(machine, place.prefix)});
    for (const Path& prefix : prefixes) {
      if (prefix.empty()) continue;
      std::vector<Path> below = {prefix / "lib64", prefix / "lib"};
      if constexpr (k_on_windows) below = windows::library_folders(machine, prefix, "bin");
      for (const Path& folder : below) {
        if (machine.is_folder(folder)) add_once(folders, folder);
      }
    }
  }
  return folders;
}

void PathMender::place(const Path& folder, bool goes_first) {
  if (k_on_windows) m_loader.give_to_python(folder);
  std::vector<Path> path = m_loader.library_path();
  if (!goes_first && has(path, folder)) return;
  std::erase(path, folder);
  path.insert(goes_first ? path.begin() : path.end(), folder);
  m_loader.set_library_path(std::move(path));
}

void PathMender::put_wheels_before_older_copies() {
  const std::vector<Path> own_folders = m_installation->library_folders(0);
  for (const WheelLibrary& library : m_installation->libraries) {
    const Path copy = m_machine.first_in(m_loader.library_path(), library.file.filename());
    if (copy.empty() || has(own_folders, copy.parent_path()) || !may_be_older(m_machine, copy, library)) continue;
    place(library.file.parent_path(), true);
    m_changes.push_back({MechanismKind::search_paths, formatted("{} comes first", library.file.parent_path()),
                         formatted("{} would hide the environment's {}", copy, library.file.filename())});
  }
}

void PathMender::add_wheels(int cuda_major, const std::string& reason) {
  const size_t before = m_loader.library_path().size();
  for (const Path& folder : m_installation->library_folders(cuda_major)) place(folder, false);
  if (m_loader.library_path().size() > before)
    m_changes.push_back({MechanismKind::search_paths, "the folders of the environment's wheels are added", reason});
}

bool PathMender::try_copies(const LoadFault& fault, const Faults& faults, int cuda_major) {
  if (!parse_library_name(fault.library)) return false;
  const bool is_missing = fault.kind == LoadFault::Kind::missing;
  const WheelLibrary* own = m_installation != nullptr ? m_installation->library(fault.library, cuda_major) : nullptr;
  if (own != nullptr && is_missing && !has(m_loader.library_path(), own->file.parent_path())) {
    // All of them, since they open one another by name.
    add_wheels(own->cuda_major, reason_to_add(fault));
    return true;
  }
  if (!m_machine_folders) m_machine_folders = machine_library_folders(m_machine);
  std::vector<Path> copies;
  for (const Path& folder : *m_machine_folders) {
    const Path copy = folder / fault.library;
    if (!m_machine.is_file(copy) || !is_trusted(m_machine, copy, {})) continue;
    const int major = cuda_major_of_names(m_machine.names(folder));
    if (major == 0 || cuda_major == 0 || major == cuda_major || cuda_major_of_names({fault.library}) != 0)
      copies.push_back(copy);
  }
  std::ranges::stable_sort(copies, std::greater(),
                           [&](const Path& copy) { return version_of_library_file(m_machine, copy); });
  if (own != nullptr) copies.insert(copies.begin(), own->file);

  const std::vector<Path> path = m_loader.library_path();
  const size_t clashes = count_of_clashes(faults());
  for (const Path& copy : copies) {
    place(copy.parent_path(), !is_missing);
    const std::vector<LoadFault> left = faults();
    if (!has(mapped(left, &LoadFault::library), fault.library) && count_of_clashes(left) <= clashes) {
      m_changes.push_back({MechanismKind::search_paths,
                           formatted("{} {}", copy.parent_path(), is_missing ? "is added" : "comes first"),
                           reason_to_add(fault)});
      return true;
    }
    m_loader.set_library_path(path);
  }
  return false;
}

void PathMender::mend(const Faults& faults, int cuda_major) {
  const auto is_mended = [&](const LoadFault& fault) { return try_copies(fault, faults, cuda_major); };
  for (int round = 0; round < k_most_additions; ++round) {
    if (std::ranges::none_of(faults(), is_mended)) return;
  }
}

}  // namespace cudapick
