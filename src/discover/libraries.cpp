#include "discover/libraries.hpp"

#include "catalog/variables.hpp"
#include "discover/candidates.hpp"
#include "discover/cuda_files.hpp"
#include "discover/library_files.hpp"
#include "discover/library_probe.hpp"
#include "discover/windows/layout.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

class LibrarySearch {
 public:
  LibrarySearch(Machine& machine, const LibraryKind& kind, Candidates<Library>& candidates)
      : m_machine(machine), m_kind(kind), m_candidates(candidates) {}

  /// The user may have named the prefix, a folder in it, or a source tree that was built in place.
  void add_named(const std::string& value, const Origin& origin) {
    bool found = false;
    const std::vector<Path> paths = typed_paths(m_machine, value);
    for (const Path& path : paths) {
      Path prefix = m_machine.is_file(path) ? path.parent_path() : path;
      if (prefix.filename() == multiarch_name()) prefix = prefix.parent_path();
      prefix = without_subfolder(prefix);
      found = add({prefix, origin, {prefix / "build"}}, true) || found;
    }
    if (found || paths.empty() || !is_pin(origin.rank)) return;
    Library missing{.name = m_kind.name, .prefix = paths[0]};
    missing.defects = {defect(m_kind.not_found_code(),
                              m_machine.exists(paths[0]) ? "it holds no " + m_kind.title : "it does not exist")};
    m_candidates.add(origin.source, origin, [missing] { return missing; });
  }

  bool add(const Place& place, bool may_be_flat = false) {
    std::vector<Path> prefixes = {place.prefix, place.prefix / "cuda"};
    append(prefixes, place.companions);
    std::vector<Path> header_dirs;
    std::vector<Path> library_dirs;
    for (const Path& prefix : prefixes) {
      if (!m_machine.is_folder(prefix)) continue;
      append(header_dirs, {prefix / "include", prefix / "include" / multiarch_name()});
      append(library_dirs, {prefix / "lib" / multiarch_name(), prefix / "lib64", prefix / "lib"});
      if constexpr (k_on_windows) {
        append(header_dirs, windows::library_folders(m_machine, prefix, "include"));
        append(library_dirs, windows::library_folders(m_machine, prefix, "lib"));
      }
      if (const Path target = target_folder(m_machine, prefix); !target.empty()) {
        header_dirs.push_back(prefix / target / "include");
        library_dirs.push_back(prefix / target / "lib");
      }
      if (!may_be_flat && prefix.filename() != m_kind.wheel_folder) continue;
      header_dirs.push_back(prefix);
      library_dirs.push_back(prefix);
    }
    append(header_dirs, folders_for_majors(m_machine, m_kind, header_dirs));
    append(library_dirs, folders_for_majors(m_machine, m_kind, library_dirs));
    std::erase_if(header_dirs, [&](const Path& folder) { return !m_machine.is_file(folder / m_kind.headers[0]); });

    bool found = false;
    for (const Path& folder : library_dirs) {
      std::vector<Path> files = shared_libraries(m_machine, folder, m_kind.link_name);
      if (!m_kind.archive.empty() && m_machine.is_file(folder / m_kind.archive))
        files.push_back(folder / m_kind.archive);
      for (const Path& file : files) {
        if (!is_trusted(m_machine, file, place.origin)) continue;
        found = true;
        m_candidates.add(m_machine.real(file).string(), place.origin,
                         [&machine = m_machine, &kind = m_kind, prefix = place.prefix, file, header_dirs] {
                           return examine(machine, kind, prefix, file, header_dirs);
                         });
      }
    }
    if (found || header_dirs.empty() || !place.companions.empty()) return found;
    Library orphan{.name = m_kind.name, .prefix = place.prefix, .include_dir = header_dirs[0]};
    orphan.defects = {defect(m_kind.not_found_code(),
                             formatted("it has {} but no {}", m_kind.headers[0],
                                       k_on_windows ? m_kind.link_name + ".lib" : "lib" + m_kind.link_name + ".so"))};
    m_candidates.add(m_machine.real(header_dirs[0] / m_kind.headers[0]).string(), place.origin,
                     [orphan] { return orphan; });
    return true;
  }

 private:
  /// Where there is a folder for each CUDA major, those of other majors are left out.
  static std::vector<Path> headers_for(const Library& library, const std::vector<Path>& header_dirs) {
    return filtered(header_dirs, [&](const Path& folder) {
      return k_on_windows || major_of_folder(folder).value_or(library.cuda.major()) == library.cuda.major();
    });
  }

  static Library examine(Machine& machine, const LibraryKind& kind, const Path& prefix, const Path& file,
                         const std::vector<Path>& header_dirs) {
    Library library = examine_library_file(machine, kind, file);
    library.prefix = prefix;
    // One that does not spell its version out has its header's, as far as the file's name agrees.
    const bool tells_version = library.version.known();
    const Version named = version_in_file_name(machine.real(file));
    if (!tells_version && named.parts.size() >= 3) library.version = {{named.parts[0], named.parts[1], named.parts[2]}};
    const auto agrees = [&](const Version& header) {
      if (tells_version || !header.known()) return header.known() && header == library.version;
      return !library.version.known() || header.release() == library.version.release();
    };
    for (const Path& folder : headers_for(library, header_dirs)) {
      if constexpr (k_on_windows) {
        if (!windows::belongs_with(folder, file)) continue;
      }
      const Version version = version_in_headers(machine, kind, folder);
      if (!library.include_dir.empty() && !agrees(version)) continue;
      library.include_dir = folder;
      library.header_version = version;
      if (!agrees(version)) continue;
      library.version = version;
      return library;
    }
    if (!library.defects.empty()) return library;
    const std::string& header = header_dirs.empty() ? kind.headers[0] : kind.version_headers[0];
    library.defects.push_back(
        library.header_version.known()
            ? defect(kind.mismatch_code(), formatted("its header is of version {} but its library of {}",
                                                     library.header_version, library.version))
            : lack(kind.not_found_code(), header));
    return library;
  }

  Machine& m_machine;
  const LibraryKind& m_kind;
  Candidates<Library>& m_candidates;
};

void add_variables(Machine& machine, const LibraryKind& kind, LibrarySearch& search) {
  int order = 0;
  const std::string stem = uppercase(kind.name);
  Strings roots = kind.root_variables();
  // EasyBuild's modules set this one.
  roots.push_back("EBROOT" + stem);
  for (const std::string& name : roots) {
    search.add_named(machine.variable(name), {order == 0 ? Rank::variable : Rank::preference, order, name});
    ++order;
  }
  for (const std::string& name : {stem + "_LIB_DIR", stem + "_LIBRARY", stem + "_LIBRARY_PATH"}) {
    for (const Path& path : typed_paths(machine, machine.variable(name))) {
      const Path folder = machine.is_file(path) ? path.parent_path() : path;
      std::vector<Path> companions = typed_paths(machine, machine.variable(stem + "_INCLUDE_DIR"));
      companions.push_back(folder.parent_path());
      search.add({folder, {Rank::preference, ++order, name}, companions}, true);
    }
  }
  for (const std::string& name : variables_that(Use::leads_to_libraries)) {
    for (const Path& folder : machine.path_list(name))
      search.add({without_subfolder(folder), {Rank::search_path, ++order, name}});
  }
}

}  // namespace

std::vector<Library> find_libraries(Machine& machine, const Needs& needs, const Places& places,
                                    const std::vector<Toolkit>& toolkits, const Strings& names) {
  Candidates<Library> candidates;
  for (const std::string& name : names) {
    const LibraryKind& kind = library_kind(name);
    LibrarySearch search(machine, kind, candidates);
    for (const Setting& setting : needs.roots_of(name)) search.add_named(setting.value, setting.origin);
    add_variables(machine, kind, search);
    for (const Place& place : places) search.add(place);
    for (const Toolkit& toolkit : toolkits) {
      search.add(other_place(toolkit.root, "a toolkit"));
      if (toolkit.layout == Layout::wheels) search.add(other_place(toolkit.root.parent_path() / name, "pip"));
      for (const Path& prefix : hpc_sdk_library_prefixes(toolkit.root, name))
        search.add(other_place(prefix, "HPC SDK"));
    }
  }
  return candidates.examine_all();
}

}  // namespace cudapick
