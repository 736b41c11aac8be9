#pragma once

#include "machine/machine.hpp"

// The hand-over as a file that another tool reads, in another shell and on another day.
namespace cudapick {

/// A toolchain's settings, complete in themselves: they rest on none of this shell's variables, and hold no shims.
struct Settings {
  Toolchain toolchain;
  Path host_c_compiler;
  /// One with a separator goes in front of what the variable holds.
  std::vector<VariableChange> variables;
  /// This shell's, for a consumer that cannot add to a variable.
  Environment environment;

  [[nodiscard]] std::string root() const { return toolchain.handover.root.generic_string(); }
  /// For the project's C++ compiler: the headers, and the folders and run paths of the libraries.
  [[nodiscard]] Strings compile_flags() const;
  [[nodiscard]] Strings link_flags() const;
  /// `-lnccl`, then `-lcudart`.
  [[nodiscard]] Strings libraries() const;
};

/// Throws an Error when a path holds a line break, which most of the formats cannot spell.
Settings settings_of(Machine& machine, Toolchain toolchain);

struct Format {
  std::string name;
  /// What `-o FOLDER` writes.
  std::string file_name;
  /// The file's new text, given its present one, which is empty for a new file. Throws an Error rather than lose any.
  std::function<std::string(const Settings&, const std::string& existing)> render;
};

const std::vector<Format>& formats();

/// Renders into a file, which keeps its links, owner and permissions. Returns the file.
Path write_format(const Format& format, const Settings& settings, Path file);

}  // namespace cudapick
