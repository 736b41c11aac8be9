#pragma once

#include <map>
#include <set>

#include "machine/machine.hpp"

namespace cudapick {

/// A folder of links and small files, as it should be.
class FileTree {
 public:
  /// The first entry for a path stays.
  void link(const Path& path, const Path& target);
  /// Takes the place of any entry for that path.
  void write(const Path& path, std::string text, bool executable = false);
  void erase(const Path& path) { m_entries.erase(path); }
  [[nodiscard]] bool holds(const Path& path) const { return m_entries.contains(path); }
  /// Empty for a link or a missing entry.
  [[nodiscard]] std::string text_of(const Path& path) const { return holds(path) ? m_entries.at(path).text : ""; }
  [[nodiscard]] Path target_of(const Path& path) const { return holds(path) ? m_entries.at(path).target : Path(); }
  /// The names directly in a folder.
  [[nodiscard]] Strings names_in(const Path& folder) const;

  /// Equal only for equal trees.
  [[nodiscard]] std::string fingerprint() const;

  /// Makes `root` hold exactly this. What is right already is not touched, so builds that use it meanwhile go on.
  void realise(const Path& root) const;
  /// Makes the current answer depend on what `realise` wrote.
  void watch(Machine& machine, const Path& root) const;

 private:
  [[nodiscard]] std::set<Path> folders() const;

  struct Entry {
    Path target;
    std::string text;
    bool executable = false;
  };
  std::map<Path, Entry> m_entries;
};

/// The place in the data folder of a file that is named after its contents.
Path generated_file(Machine& machine, const std::string& extension, const std::string& text);
/// Writes it, unless it is there.
void write_generated_file(const Path& file, const std::string& text);
/// Both, and watches it.
Path keep_generated_file(Machine& machine, const std::string& extension, const std::string& text);

}  // namespace cudapick
