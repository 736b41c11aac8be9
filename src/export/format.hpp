#pragma once

#include "export/compile_commands.hpp"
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

  /// The toolkit's own wherever its layout allows, else the view.
  Path toolkit_root;
  /// The toolkit's own nvcc where that does as well as the launcher.
  Path plainest_nvcc;
  /// Only for clangd.
  NvccSources nvcc_sources;
  /// Only for Bazel: for `cuda` and each separate library, a root whose libraries are in `lib`.
  std::map<std::string, Path> roots_with_lib;

  [[nodiscard]] std::string root() const { return toolkit_root.generic_string(); }
  /// For the project's C++ compiler: the headers, and the folders and run paths of the libraries.
  [[nodiscard]] Strings compile_flags() const;
  [[nodiscard]] Strings link_flags() const;
  /// `-lnccl`, then `-lcudart`.
  [[nodiscard]] Strings libraries() const;
};

/// What a format needs beyond the usual settings.
enum class Extra {
  none,
  /// Other accounts read it, so its variables avoid the view.
  for_all_accounts,
  nvcc_sources,
  roots_with_lib,
};

/// `project` is the folder that the file is for. Throws an Error when a path holds a line break, which most of the
/// formats cannot spell.
Settings settings_of(Machine& machine, Toolchain toolchain, Extra extra, const Path& project);

struct Format {
  std::string name;
  /// What `-o FOLDER` writes.
  std::string file_name;
  /// The file's new text, given its present one, which is empty for a new file. Throws an Error rather than lose any.
  std::function<std::string(const Settings&, const std::string& existing)> render;
  Extra extra = Extra::none;
};

const std::vector<Format>& formats();

/// The file that `-o` means, which may name its folder.
Path output_file(const Format& format, const Path& named);
/// Renders into a file, which keeps its links, owner and permissions.
void write_format(const Format& format, const Settings& settings, const Path& file);

}  // namespace cudapick
