#pragma once

#include <map>

#include "machine/machine.hpp"
#include "model/nvcc_arguments.hpp"

namespace cudapick {

/// Whose rules a command's words follow. `compiler` is GCC's and Clang's, and `linker` is GNU ld's.
enum class Dialect { nvcc, compiler, linker };

/// A tool's arguments with their response files read, and changes to them. A response file is never written to: one
/// whose words change is spelled out in its place.
class CommandLine {
 public:
  /// Relative paths start at `folder`.
  CommandLine(Platform& platform, Dialect dialect, Strings given, Path folder);

  [[nodiscard]] Platform& platform() const { return m_platform; }
  [[nodiscard]] Dialect dialect() const { return m_dialect; }
  [[nodiscard]] const std::vector<Argument>& arguments() const { return m_arguments; }
  [[nodiscard]] bool has(std::initializer_list<std::string_view> options) const;
  /// Of the last such option; empty when there is none.
  [[nodiscard]] std::string value(std::string_view option) const;
  [[nodiscard]] Path absolute(const Path& path) const { return m_folder / path; }

  /// Exchanges a piece of an argument's value.
  void replace(const Argument& argument, std::string_view piece, std::string_view replacement);
  void remove(const Argument& argument);
  void insert_before(const Argument& argument, const Strings& words);
  void add_first(const Strings& words) { append(m_first, words); }
  void add_last(const Strings& words) { append(m_last, words); }

  [[nodiscard]] bool is_changed() const { return !m_edits.empty() || !m_first.empty() || !m_last.empty(); }
  [[nodiscard]] Strings result() const;

 private:
  struct Edit {
    Strings before;
    bool is_removed = false;
  };
  /// The given words from `first` to `last` stand for the read ones from `start` up to `end`.
  struct Span {
    size_t first, last, start, end;
  };

  void read_words(const Strings& words, int depth);

  Platform& m_platform;
  Dialect m_dialect;
  Strings m_given;
  Path m_folder;
  Strings m_words;
  size_t m_files_read = 0;
  std::vector<Span> m_spans;
  std::vector<Argument> m_arguments;
  std::map<size_t, Edit> m_edits;
  Strings m_first;
  Strings m_last;
};

}  // namespace cudapick
