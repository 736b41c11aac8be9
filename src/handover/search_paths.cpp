#include "handover/search_paths.hpp"

#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/cuda_files.hpp"
#include "discover/nvcc_location.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

const std::map<Contents, Use> k_search_variables = {{Contents::programs, Use::program_path},
                                                    {Contents::headers, Use::header_path},
                                                    {Contents::libraries, Use::library_path},
                                                    {Contents::prefixes, Use::prefix_path},
                                                    {Contents::packages, Use::package_path}};

/// What a list's entry or a flag's folder becomes.
Strings replacements(const ForeignFolders& foreign, const std::string& entry, Contents contents,
                     const OwnFolders& own) {
  if (!Path(entry).is_absolute() || !foreign.misleads(tidy_path(entry), contents)) return {entry};
  Strings folders;
  if (contents == Contents::headers) folders.push_back(own.headers.string());
  if (contents == Contents::libraries) folders.push_back(own.libraries.string());
  if (contents == Contents::prefixes) folders.push_back(own.prefix.string());
  if (!foreign.can_drop(tidy_path(entry), contents)) folders.push_back(entry);
  return folders;
}

std::optional<VariableChange> cleaned_list(Machine& machine, const std::string& name, Contents contents,
                                           const ForeignFolders& foreign, const OwnFolders& own) {
  const Strings before = split_exactly(machine.variable(name), k_path_separator);
  // Asking every folder of a long PATH would cost more than the one look-up.
  const auto with_nvcc = mapped(machine.programs("nvcc"), &Path::parent_path);
  Strings after;
  for (const std::string& entry : before) {
    const bool may_mislead = contents != Contents::programs || has(with_nvcc, tidy_path(entry));
    if (!may_mislead) {
      after.push_back(entry);
      continue;
    }
    for (const std::string& folder : replacements(foreign, entry, contents, own)) {
      if (folder == entry || !has(after, folder)) after.push_back(folder);
    }
  }
  if (after == before) return std::nullopt;
  const std::string value = joined(after, {&k_path_separator, 1});
  return VariableChange{name, value.empty() ? std::nullopt : std::optional(value), k_path_separator};
}

/// Only the flags concerned are touched: a shell, Make and CMake each read the rest's quotes in their own way.
std::optional<VariableChange> cleaned_flags(Machine& machine, const std::string& name, const ForeignFolders& foreign,
                                            const OwnFolders& own) {
  static const Pattern k_folder_flag(R"re((\s+(-I|-isystem|-L|-Wl,-rpath(?:-link)?[,=])\s*(["']?)(/[^\s"']*)["']?))re");
  const std::string before = " " + machine.variable(name);
  std::string after;
  size_t done = 0;
  for (const Strings& flag : k_folder_flag.find_all(before)) {
    const std::string& option = flag[1];
    const size_t at = before.find(flag[0], done);
    after += before.substr(done, at - done);
    done = at + flag[0].size();
    const Contents contents = option == "-I" || option == "-isystem" ? Contents::headers : Contents::libraries;
    const Strings folders = replacements(foreign, flag[3], contents, own);
    if (folders.size() > 1 || folders[0] != flag[3])
      after += " " + option + (option == "-isystem" ? " " : "") + folders[0];
    if (folders.back() == flag[3]) after += flag[0];
  }
  after += before.substr(done);
  return after == before ? std::nullopt : std::optional(VariableChange{name, after.substr(1), ' '});
}

}  // namespace

bool ForeignFolders::lies_in_other_toolkit(const Path& folder) const {
  Path root = folder;
  for (int level = 0; level < 4 && root.has_relative_path(); ++level, root = root.parent_path()) {
    if (!m_machine.is_file(root / "bin/nvcc.profile") || m_machine.is_folder(root / "conda-meta")) continue;
    return locate_nvcc(m_machine, root / "bin/nvcc") != m_toolchain.toolkit.nvcc &&
           is_dedicated_folder(m_machine, root / "bin");
  }
  return false;
}

bool ForeignFolders::has_other_headers(const Path& folder) const {
  const auto differs = [&](const Path& name, const Path& own) {
    return m_machine.is_file(folder / name) && !m_machine.same_file(folder / name, own);
  };
  const Path own_header = m_machine.first_in(m_toolchain.toolkit.include_dirs, "cuda_runtime_api.h");
  return differs("cuda_runtime_api.h", own_header) ||
         std::ranges::any_of(m_toolchain.libraries, [&](const Library& library) {
           const std::string& header = library_kind(library.name).headers[0];
           return differs(header, library.include_dir / header);
         });
}

bool ForeignFolders::has_other_libraries(const Path& folder) const {
  const auto differs = [&](const std::string& name, const Path& own) {
    // A link or a load takes the unversioned name or the soname, and nothing else.
    return std::ranges::any_of(std::vector<Path>{"lib" + name + ".so", own.filename()}, [&](const Path& file) {
      return !own.empty() && m_machine.is_file(folder / file) && !m_machine.same_file(folder / file, own);
    });
  };
  const auto has_other = [&](const Library& library) {
    return differs(library_kind(library.name).link_name, library.file);
  };
  return differs("cudart", m_toolchain.toolkit.cudart) || std::ranges::any_of(m_toolchain.libraries, has_other) ||
         std::ranges::any_of(m_toolchain.toolkit.components, has_other);
}

bool ForeignFolders::misleads(const Path& folder, Contents contents) const {
  // `compat` holds a driver.
  if (folder.filename() == "compat") return false;
  // The stub of libcuda serves any release. Other stubs matter only where they stand for libraries of ours.
  if (folder.filename() == "stubs") return lies_in_other_toolkit(folder) && has_other_libraries(folder);
  switch (contents) {
    case Contents::programs: {
      const Path nvcc = locate_nvcc(m_machine, folder / "nvcc");
      return !nvcc.empty() && nvcc != m_toolchain.toolkit.nvcc;
    }
    case Contents::headers: return has_other_headers(folder) || lies_in_other_toolkit(folder);
    case Contents::libraries: return has_other_libraries(folder) || lies_in_other_toolkit(folder);
    case Contents::prefixes: return has_other_headers(folder / "include") || has_other_libraries(folder / "lib");
    default: return lies_in_other_toolkit(folder);
  }
}

bool ForeignFolders::can_drop(const Path& folder, Contents contents) const {
  if (contents == Contents::packages) return true;
  if (folder.filename() == "stubs") return false;
  const Path inner = contents == Contents::prefixes ? folder / "include" : folder;
  return is_dedicated_folder(m_machine, inner) && !holds_unasked_library(inner);
}

bool ForeignFolders::holds_unasked_library(const Path& folder) const {
  const Strings names = m_machine.names(folder);
  const auto holds_unasked = [&](const LibraryKind& kind) {
    const auto is_its_file = [&](const std::string& name) { return is_file_of(kind.name, name); };
    return kind.is_separate && std::ranges::any_of(names, is_its_file) &&
           std::ranges::find(m_toolchain.libraries, kind.name, &Library::name) == m_toolchain.libraries.end();
  };
  return std::ranges::any_of(library_kinds(), holds_unasked);
}

std::string ForeignFolders::misleading_variable(Contents contents) const {
  for (const std::string& name : variables_that(k_search_variables.at(contents))) {
    for (const Path& folder : m_machine.path_list(name)) {
      if (misleads(folder, contents)) return formatted("{} names {}", name, folder);
    }
  }
  return "";
}

std::vector<VariableChange> cleaned_search_paths(Machine& machine, const ForeignFolders& foreign,
                                                 const OwnFolders& own) {
  std::vector<VariableChange> changes;
  for (const auto& [contents, use] : k_search_variables) {
    for (const std::string& name : variables_that(use)) {
      if (auto change = cleaned_list(machine, name, contents, foreign, own)) changes.push_back(std::move(*change));
    }
  }
  for (const Use use : {Use::compiler_flags, Use::nvcc_flags}) {
    for (const std::string& name : variables_that(use)) {
      if (auto change = cleaned_flags(machine, name, foreign, own)) changes.push_back(std::move(*change));
    }
  }
  return changes;
}

}  // namespace cudapick
