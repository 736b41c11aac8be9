#pragma once

#include "machine/loader.hpp"

namespace cudapick {

struct Dependency {
  std::string name;
  /// Empty when the loader finds none.
  Path file;
};

/// Does on paper what the dynamic loader would do for a binary.
class LoaderModel {
 public:
  LoaderModel(Machine& machine, std::vector<Path> library_path)
      : m_loader(machine), m_library_path(std::move(library_path)) {}

  /// Every library that it needs, directly or not, in the loader's order. `file` gives `$ORIGIN`, unless empty.
  std::vector<Dependency> dependencies(const Path& file, const ElfFacts& elf);

  /// The tables of a file that `dependencies` has named.
  const ElfFacts& facts_of(const Path& library) { return m_facts[library]; }

 private:
  Path find(const std::string& name, const std::vector<Path>& folders, const std::string& processor);

  Loader m_loader;
  std::vector<Path> m_library_path;
  std::map<Path, ElfFacts> m_facts;
  std::map<std::string, std::vector<Path>> m_system_copies;
};

}  // namespace cudapick
