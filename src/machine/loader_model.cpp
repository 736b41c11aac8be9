#include "machine/loader_model.hpp"

#include <deque>

namespace cudapick {
namespace {

std::vector<Path> expanded(const Strings& run_path, const Path& file) {
  std::vector<Path> folders;
  for (const std::string& entry : run_path) {
    const std::string plain = replaced(entry, "${ORIGIN}", "$ORIGIN");
    if (!file.empty() || !contains(plain, "$ORIGIN"))
      folders.emplace_back(replaced(plain, "$ORIGIN", file.parent_path().string()));
  }
  return folders;
}

}  // namespace

Path LoaderModel::find(const std::string& name, const std::vector<Path>& folders, const std::string& processor) {
  std::vector<Path> files = {name};
  if (!contains(name, "/")) {
    const auto [copies, is_new] = m_system_copies.try_emplace(name);
    if (is_new) copies->second = m_loader.copies(name, {});
    files = mapped(folders, [&](const Path& folder) { return folder / name; });
    append(files, copies->second);
    for (const Path folder : {"/lib64", "/lib", "/usr/lib"}) files.push_back(folder / name);
  }
  for (const Path& file : files) {
    const auto [facts, is_new] = m_facts.try_emplace(file);
    if (is_new) facts->second = read_elf(file).value_or(ElfFacts{});
    if (facts->second.processor == processor && !processor.empty()) return file;
  }
  return {};
}

std::vector<Dependency> LoaderModel::dependencies(const Path& file, const ElfFacts& elf) {
  struct Waiting {
    Path file;
    const ElfFacts* facts;
    /// DT_RPATH holds for all that a file brings in. DT_RUNPATH holds only for its own needs, and displaces it.
    std::vector<Path> inherited;
  };
  std::vector<Dependency> found;
  std::set<std::string> seen = {elf.soname};
  for (std::deque<Waiting> queue = {{real_path(file), &elf, {}}}; !queue.empty(); queue.pop_front()) {
    const Waiting& next = queue.front();
    const bool has_runpath = !next.facts->runpath.empty();
    std::vector<Path> rpath = has_runpath ? std::vector<Path>() : expanded(next.facts->rpath, next.file);
    append(rpath, next.inherited);
    std::vector<Path> folders = has_runpath ? std::vector<Path>() : rpath;
    append(folders, m_library_path);
    append(folders, expanded(next.facts->runpath, next.file));
    for (const std::string& name : next.facts->needed) {
      if (!seen.insert(name).second) continue;
      const Path library = find(name, folders, elf.processor);
      found.push_back({name, library});
      if (!library.empty()) queue.push_back({library, &m_facts[library], rpath});
    }
  }
  return found;
}

}  // namespace cudapick
