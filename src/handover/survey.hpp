#pragma once

#include "handover/search_paths.hpp"

namespace cudapick {

/// A header that the chosen toolkit lacks and that a build would take from another release.
struct Guard {
  std::string header;
  std::string message;
};

/// Where this machine, left alone, would give a build something other than the toolchain. Each text is the reason
/// for a mechanism, and is empty when that mechanism is not needed.
struct Survey {
  /// Builds would find no toolkit, or another.
  std::string wrong_toolkit;
  /// The toolkit and the libraries are not one tree in NVIDIA's layout.
  std::string wrong_layout;
  /// nvcc would get another host compiler.
  std::string wrong_host;
  /// CPATH or its like would give other headers.
  std::string wrong_header_path;
  /// A bare `#include` or `-l` would get another copy, or miss a requested library.
  std::string wrong_system_copy;
  /// A Makefile that spells out /usr/local/cuda would get another toolkit's files.
  std::string wrong_default_folder;
  /// The loader would miss a library or take another.
  std::string wrong_loaded_copy;
  std::vector<Path> misloaded_files;
  /// A link or a start would get too old a libstdc++.
  std::string wrong_runtime;
  /// The folders, best first, from which the right C++ runtime is taken.
  std::vector<Path> runtime_dirs;
  bool loader_lacks_runtime = false;
  Version loaded_glibcxx;
  std::vector<Guard> guards;
};

Survey survey_machine(Machine& machine, const Toolchain& toolchain, const ForeignFolders& foreign);

/// The runtime, the components and the requested libraries, where they are shared libraries.
std::vector<Path> shared_files_of(const Toolchain& toolchain);

/// The compiler of the project's own C++ files.
const Compiler& project_of(const Toolchain& toolchain);

/// The folders in which a compiler keeps a C library of its own, as conda's does.
std::vector<Path> sysroot_library_dirs(Machine& machine, const Compiler& compiler);
/// Those of the host compiler, where they would break the project compiler's links.
std::vector<Path> private_c_library_dirs(Machine& machine, const Toolchain& toolchain);

/// The libstdc++ that all of a toolchain's parts can run on.
CxxRuntime needed_runtime(const Toolchain& toolchain);

}  // namespace cudapick
