#pragma once

#include <map>

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

namespace cudapick {

/// All that the launcher and the watcher need in order to give one command the toolchain. It is kept in the data
/// folder, so that a build in a plain shell needs no pick.
struct Steering {
  /// The nvcc that is run in the end, and the one that builds are shown.
  Path nvcc;
  Path launcher;
  /// The toolkit and its libraries in NVIDIA's layout: the real root where that has them, else the view.
  Path root;
  /// The headers under a name that no command has as `-isystem`.
  Path first_headers;
  Path views;
  /// Whether CMake is given the toolchain by a stand-in.
  bool stands_in = true;

  /// Empty where nvcc's own choice is right.
  Path ccbin;
  /// The compiler that an MPI wrapper is to run.
  Path host;
  bool host_is_pinned = false;
  Strings repaired_functions;

  std::vector<Architecture> architectures;
  /// They take the place of a command's own.
  bool architectures_govern = false;
  std::vector<int> known_architectures;

  /// Default roots that are not `root`.
  std::vector<Path> replaced_roots;
  /// Those of them that also hold a library that was not asked for, so are still searched last.
  std::vector<Path> kept_roots;
  /// What the project's compiler searches for `-l` by itself.
  std::vector<Path> system_library_dirs;

  /// For the real folder of each of the toolchain's shared libraries, the folder that a run path names.
  std::map<std::string, Path> run_folders;
  /// Those in which the loader would not look first.
  std::vector<Path> needed_run_folders;
  /// The real files of libraries that load others, and have no run path of their own.
  std::vector<Path> dependent_files;

  /// The C++ runtime that the toolchain needs, where a link would get an older one.
  Path runtime_dir;
  /// Empty where the loader has it.
  Path runtime_run_folder;
  /// What a link gets without it.
  Version plain_glibcxx;
};

std::string steering_bytes(const Steering& steering);
/// Throws an Error when the file is gone or damaged.
Steering read_steering(const Path& file);

}  // namespace cudapick
