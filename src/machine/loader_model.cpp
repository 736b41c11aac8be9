#include "machine/loader_model.hpp"

#include <deque>
#include <set>

#include "machine/windows/dll_search.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

std::vector<Path> expanded(const Strings& run_path, const Path& file) {
  std::vector<Path> folders;
  // Bazel repeats entries by the hundred.
  std::set<std::string_view> seen;
  for (const std::string& entry : run_path) {
    if (!seen.insert(entry).second) continue;
    const std::string plain = replaced(entry, "${ORIGIN}", "$ORIGIN");
    if (!file.empty() || !contains(plain, "$ORIGIN"))
      folders.emplace_back(replaced(plain, "$ORIGIN", file.parent_path().string()));
  }
  return folders;
}

/// DT_RPATH holds for all that a file brings in. DT_RUNPATH holds only for its own needs, and displaces it.
std::vector<Path> bequeathed(const Path& file, const ElfFacts& elf, const std::vector<Path>& inherited) {
  std::vector<Path> folders = elf.runpath.empty() ? expanded(elf.rpath, file) : std::vector<Path>();
  append(folders, inherited);
  return folders;
}

std::vector<Path> searched_for(const Path& file, const ElfFacts& elf, const std::vector<Path>& inherited,
                               const std::vector<Path>& library_path) {
  std::vector<Path> folders = elf.runpath.empty() ? bequeathed(file, elf, inherited) : std::vector<Path>();
  append(folders, library_path);
  append(folders, expanded(elf.runpath, file));
  return folders;
}

size_t symbol_hash(std::string_view name, std::string_view version) {
  return std::hash<std::string_view>()(name) * 31 + std::hash<std::string_view>()(version);
}

/// What a definition without a version is filed under. It serves a demand for any version.
constexpr std::string_view k_any_version = "*";

}  // namespace

const std::string& library_path_variable() {
  static const std::string k_name = k_on_windows ? "PATH" : "LD_LIBRARY_PATH";
  return k_name;
}

std::vector<Path> LoaderModel::python_folders() const {
  return filtered(m_library_path, [&](const Path& folder) { return has(m_python_folders, folder); });
}

const ElfFacts& LoaderModel::facts_of(const Path& file) {
  const auto [facts, is_new] = m_facts.try_emplace(file.string());
  if (is_new && !file.empty()) facts->second = m_machine.elf(file).value_or(ElfFacts{});
  return facts->second;
}

Path LoaderModel::find(const std::string& name, const std::vector<Path>& folders, const std::string& processor) {
  const auto fits = [&](const Path& file) { return !processor.empty() && facts_of(file).processor == processor; };
  if (Path(name).has_parent_path()) return fits(name) ? name : "";
  for (const Path& folder : folders) {
    if (!fits(folder / name)) continue;
    // Run paths pile up steps of `..`. The last step stays, since a link's own folder is its `$ORIGIN`.
    return has(folder, "..") || has(folder, ".") ? m_machine.real(folder) / name : folder / name;
  }
  if (k_on_windows) return {};
  const auto [copies, is_new] = m_system_copies.try_emplace(name);
  if (is_new) {
    copies->second = m_loader.copies(name, {});
    for (const Path folder : {"/lib64", "/lib", "/usr/lib"}) copies->second.push_back(folder / name);
  }
  const auto found = std::ranges::find_if(copies->second, fits);
  return found == copies->second.end() ? Path() : *found;
}

std::vector<Dependency> LoaderModel::load(PaperProcess& process, const Path& file, const ElfFacts& elf) {
  struct Waiting {
    Path file;
    const ElfFacts* facts;
    std::vector<Path> inherited;
  };
  std::vector<Dependency> found;
  std::set<std::string> seen = {elf.soname};
  if (!elf.soname.empty()) process.loaded.emplace(elf.soname, file);
  std::vector<Path> dll_folders;
  if constexpr (k_on_windows) {
    for (const Path& folder : windows::folders_added_by_package(m_machine, file)) add_once(process.run_path, folder);
    dll_folders = windows::dll_search_order(m_machine, file, process, *this);
  }
  for (std::deque<Waiting> queue = {{file, &elf, process.run_path}}; !queue.empty(); queue.pop_front()) {
    const Waiting& next = queue.front();
    for (const std::string& name : next.facts->needed) {
      if (!seen.insert(name).second) continue;
      const auto folders = [&] {
        return k_on_windows ? dll_folders : searched_for(next.file, *next.facts, next.inherited, m_library_path);
      };
      const Path library =
          process.loaded.contains(name) ? process.loaded.at(name) : find(name, folders(), elf.processor);
      found.push_back({name, library});
      if (library.empty()) continue;
      process.loaded.emplace(name, library);
      queue.push_back({library, &facts_of(library), bequeathed(next.file, *next.facts, next.inherited)});
    }
  }
  return found;
}

std::vector<Dependency> LoaderModel::dependencies(const Path& file, const ElfFacts& elf) {
  PaperProcess process;
  return load(process, file.empty() ? file : m_machine.real(file), elf);
}

PaperProcess LoaderModel::process_of(const Path& program) {
  const Path file = m_machine.real(program);
  if constexpr (k_on_windows) return {{}, windows::program_dll_folders(m_machine, file)};
  return {{}, bequeathed(file, facts_of(file), {})};
}

std::vector<Dependency> LoaderModel::open(PaperProcess& process, const std::string& name_or_path, const Path& opener) {
  std::vector<Path> folders = searched_for(opener, facts_of(opener), process.run_path, m_library_path);
  if constexpr (k_on_windows) {
    // LoadLibrary searches PATH, even for an extension.
    folders = windows::dll_search_order(m_machine, opener, process, *this);
    append(folders, m_library_path);
  }
  const Path file = process.loaded.contains(name_or_path) ? process.loaded.at(name_or_path)
                                                          : find(name_or_path, folders, processor_name());
  std::vector<Dependency> found = {{Path(name_or_path).filename().string(), file}};
  if (!file.empty()) append(found, load(process, file, facts_of(file)));
  return found;
}

const LoaderModel::Symbols& LoaderModel::symbols_of(const Path& file) {
  const auto [entry, is_new] = m_symbols.try_emplace(file.string());
  Symbols& symbols = entry->second;
  if (!is_new || facts_of(file).processor.empty()) return symbols;
  visit_elf_symbols(file, [&](const ElfSymbol& symbol) {
    if (!symbol.is_defined) {
      symbols.wanted.push_back({std::string(symbol.name), std::string(symbol.version), std::string(symbol.library)});
      return;
    }
    symbols.defined.push_back(symbol_hash(symbol.name, ""));
    symbols.defined.push_back(symbol_hash(symbol.name, symbol.version.empty() ? k_any_version : symbol.version));
  });
  std::sort(symbols.defined.data(), symbols.defined.data() + symbols.defined.size());
  return symbols;
}

bool LoaderModel::defines(const Path& file, const WantedSymbol& symbol) {
  const std::vector<size_t>& defined = symbols_of(file).defined;
  return std::ranges::binary_search(defined, symbol_hash(symbol.name, symbol.version)) ||
         std::ranges::binary_search(defined, symbol_hash(symbol.name, k_any_version));
}

}  // namespace cudapick
