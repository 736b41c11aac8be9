#pragma once

#include "machine/loader.hpp"

namespace cudapick {

/// The variable whose folders the loader searches.
const std::string& library_path_variable();

struct Dependency {
  std::string name;
  /// Empty when the loader finds none.
  Path file;
};

/// A symbol that a binary cannot load without.
struct WantedSymbol {
  std::string name;
  /// Empty where the file does not say.
  std::string version;
  std::string library;
};

/// What a process holds. A library that is loaded serves all who ask for its name later.
struct PaperProcess {
  std::map<std::string, Path> loaded;
  /// The program's DT_RPATH, which also holds for what it opens. On Windows: its folder, and those that it has added.
  std::vector<Path> run_path;
};

/// Does on paper what the dynamic loader would do: what a binary needs, and what it will be given.
class LoaderModel {
 public:
  LoaderModel(Machine& machine, std::vector<Path> library_path)
      : m_machine(machine), m_loader(machine), m_library_path(std::move(library_path)) {}

  [[nodiscard]] const std::vector<Path>& library_path() const { return m_library_path; }
  /// For trying another. What was read of files is kept.
  void set_library_path(std::vector<Path> folders) { m_library_path = std::move(folders); }
  /// On Windows: the folders of that path that Python is to be given too, since its extensions do not search PATH.
  [[nodiscard]] std::vector<Path> python_folders() const;
  void give_to_python(const Path& folder) { add_once(m_python_folders, folder); }
  void take_all_from_python() { m_python_folders.clear(); }

  /// Every library that it needs, directly or not, in the loader's order. `file` gives `$ORIGIN`, unless empty.
  std::vector<Dependency> dependencies(const Path& file, const ElfFacts& elf);

  /// A process of this program, with nothing loaded yet.
  PaperProcess process_of(const Path& program);
  /// As `dlopen` in `opener`'s code, which may be empty. Gives the library itself, and then all that it needs.
  std::vector<Dependency> open(PaperProcess& process, const std::string& name_or_path, const Path& opener = {});

  /// A binary's tables. They are empty for any other file.
  const ElfFacts& facts_of(const Path& file);
  const std::vector<WantedSymbol>& wanted_by(const Path& file) { return symbols_of(file).wanted; }
  bool defines(const Path& file, const WantedSymbol& symbol);

 private:
  struct Symbols {
    std::vector<WantedSymbol> wanted;
    /// Sorted hashes, since a framework's names take tens of megabytes.
    std::vector<size_t> defined;
  };

  const Symbols& symbols_of(const Path& file);
  Path find(const std::string& name, const std::vector<Path>& folders, const std::string& processor);
  std::vector<Dependency> load(PaperProcess& process, const Path& file, const ElfFacts& elf);

  Machine& m_machine;
  Loader m_loader;
  std::vector<Path> m_library_path;
  std::vector<Path> m_python_folders;
  std::map<std::string, ElfFacts> m_facts;
  std::map<std::string, Symbols> m_symbols;
  std::map<std::string, std::vector<Path>> m_system_copies;
};

}  // namespace cudapick
