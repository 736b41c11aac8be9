#pragma once

#include "session/session.hpp"

// CMake and Meson keep a toolchain in their build folders and take flags that name one, so cudapick stands in for them.
namespace cudapick {

/// How a stand-in tells the user what it picked, and starts the real tool.
struct BuildTool {
  Path program;
  Strings arguments;
  std::function<void(const Answer&)> report;
  /// Runs the tool, or only shows how it would be run.
  std::function<ProcessResult(const Command&)> start;
  /// Runs the tool as if cudapick were not there. Only a shim has it: its command may be for a project without CUDA.
  std::function<ProcessResult()> start_alone;
};

void prepend_flags(Command& command, const std::string& variable, const Strings& flags);

/// The toolchain that a build folder was configured with.
struct FolderToolchain {
  Path folder;
  Path nvcc;
  /// Empty where the folder does not say.
  Path host;
  Version version;
  /// How to configure it afresh.
  std::string fresh_start;
  /// Where Clang compiles its CUDA files, with that nvcc's toolkit.
  Path clang;
};

/// For a cross build that cannot be steered: says so, and runs the tool as it was typed.
ProcessResult start_untouched(Session& session, const BuildTool& tool, const Answer& answer);

/// The answer for `request`, keeping the folder's toolchain if that meets it and works.
Answer pick_for_folder(Session& session, const Request& request, const std::optional<FolderToolchain>& kept);

/// The toolchain's environment without the shims, which must not be found again by a wrapper around the real tool, and
/// without flags for every link.
Environment environment_for_tool(Session& session, Toolchain toolchain, const Request& request);
std::string without_shims(const std::string& search_path);

}  // namespace cudapick
