#pragma once

#include "builds/build_tool.hpp"
#include "builds/graph/build_graph.hpp"
#include "logs/report.hpp"

namespace cudapick {

/// What a build's own flags named, which outranks all but cudapick's flags.
struct OwnChoices {
  bool toolkit = false;
  bool host = false;
  bool libraries = false;
  bool architectures = false;

  [[nodiscard]] static OwnChoices all(bool are_own) { return {are_own, are_own, are_own, are_own}; }
};

/// What a folder's build system says of it.
struct BuildFolder {
  Path folder;
  /// No build system owns it, so its files' names tell nothing.
  bool is_plain = false;
  Path sources;
  /// Absolute, a bare name, or empty.
  Path nvcc;
  /// The release that nvcc had when the folder was configured.
  Version release;
  /// When the build files were last written.
  int64_t generated_ns = 0;
  OwnChoices own;
  std::string fresh_start;
  /// Its stored settings, by name.
  std::map<std::string, std::string> cache;
};

/// A tool that keeps a toolchain in its build folders, so that cudapick must stand in for it and can read what it left.
class BuildSystem {
 public:
  virtual ~BuildSystem() = default;

  /// `cmake`, as in JSON.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Whether a program of this name, in lower case and without an extension, is the tool.
  [[nodiscard]] virtual bool is_named(const std::string& program) const { return program == name(); }
  /// Picks again with what the command and its folder say, and runs the tool. Nothing when the tool has been asked
  /// for something that involves no toolchain. A folder that cannot be kept, or a mix, is thrown as an Error.
  virtual std::optional<ProcessResult> stand_in(Session& session, const BuildTool& tool) const = 0;
  /// The answer for a folder that is to be built by Make or Ninja, which keeps the toolchain that it was configured
  /// with.
  virtual Answer pick_for(Session& session, const Path& folder) const = 0;

  /// Whether it has configured the folder.
  [[nodiscard]] virtual bool owns(const Path& folder) const = 0;
  [[nodiscard]] virtual BuildFolder read_folder(const Path& folder) const = 0;
  [[nodiscard]] virtual BuildGraph read_graph(const Path& folder) const = 0;
  [[nodiscard]] virtual bool has_logs(const Path& folder) const = 0;
  /// What it wrote down about the folder's last configure.
  [[nodiscard]] virtual LogReport read_logs(const Path& folder) const = 0;
  /// A shell command that configures the folder anew; empty when the folder does not tell.
  [[nodiscard]] virtual std::string fresh_configure(const Path& /*folder*/) const { return ""; }
};

const std::vector<const BuildSystem*>& build_systems();
/// Null for any other folder or program.
const BuildSystem* build_system_of(const Path& folder);
const BuildSystem* build_system_named(const Path& program);

/// A configure's log in a folder. Such logs are full of checks that fail by design, so only known faults count.
LogReport as_folder_log(LogReport report, const std::string& file);
/// Throws an Error when no build system owns the folder.
LogReport read_build_folder_logs(const Path& folder);

}  // namespace cudapick
