#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cudapick/inventory.hpp"

namespace cudapick {

struct VariableChange {
  std::string name;
  /// Absent when the variable is removed.
  std::optional<std::string> value;
  /// What parts a list's entries; 0 for a single value.
  char separator = 0;
};

enum class MechanismKind {
  variables,
  search_paths,
  view,
  launcher,
  header_repair,
  guard_headers,
  shims,
  run_paths,
  watcher
};

/// One way in which the hand-over steers a build, and why this machine needs it.
struct Mechanism {
  MechanismKind kind = MechanismKind::variables;
  std::string action;
  std::string reason;
};

struct CMakeVariable {
  std::string name;
  std::string type;
  std::string value;
};

/// Everything that makes an unmodified build use a toolchain.
struct Handover {
  /// The toolkit's root and nvcc as builds see them: the view's, where there is one.
  Path root;
  Path nvcc;
  Path view;
  /// Builds find this toolchain by themselves, so CMake and Meson are given nothing.
  bool unaided = false;
  std::vector<VariableChange> variables;
  std::vector<CMakeVariable> cmake_variables;
  /// For the project's own compiler, ahead of what its search paths would give.
  std::vector<std::string> compile_flags;
  std::vector<std::string> link_flags;
  Path cmake_script;
  Path meson_file;
  std::vector<Mechanism> mechanisms;
  /// The root for whatever a build may write down: the toolkit's own where its layout allows, else `root`.
  Path real_root;
  /// The same for each library that is shipped apart.
  std::map<std::string, Path> library_roots;
  /// The leading parts of `variables` that are only for links which nothing steers.
  std::vector<VariableChange> link_variables;
  /// What the launcher and the watcher read.
  Path steering;
  /// Clang as builds see it, where it compiles the CUDA files.
  Path clang;
};

/// What compiles the CUDA files. One that cudapick does not know, such as nvc++, is left to the build.
enum class CudaCompiler { nvcc, clang, other };

enum class Verdict { works, limited, fails, unproved };

struct Toolchain {
  Toolkit toolkit;
  Compiler host;
  bool host_is_pinned = false;
  /// The compiler that the project keeps for its C++. Absent when the host compiler takes that job too.
  std::optional<Compiler> project_compiler;
  bool replaces_project_compiler = false;
  std::vector<Library> libraries;
  /// Empty when architectures are left to the project.
  std::vector<Architecture> architectures;
  /// They were asked for, and replace what CUDAARCHS and its like say. Otherwise they serve builds that are told
  /// nothing.
  bool architectures_are_pinned = false;
  int standard = 17;
  /// The user has switched nvcc's version check off.
  bool allows_unsupported_compiler = false;
  /// Functions whose declarations the view's headers correct.
  std::vector<std::string> repaired_functions;
  Verdict verdict = Verdict::unproved;
  double proof_seconds = 0;
  /// Whose pin chose the toolkit, if any did.
  Rank toolkit_pin = Rank::other;
  std::string toolkit_reason;
  std::string host_reason;
  std::string architecture_reason;
  Handover handover;
  /// The MPI wrapper that builds see in the host compiler's place, and that is made to run it. Mostly empty.
  Path mpi_wrapper;
  /// Under Clang, `host` is that Clang, with the flags that choose its standard library.
  CudaCompiler cuda_compiler = CudaCompiler::nvcc;
  /// Under Clang: the host compiler for a build that calls nvcc all the same. It is not proved.
  Path spare_host;
  /// Whether the trial started its program. In a cross build that takes an emulator.
  bool was_started = false;
  /// `--target` made this a cross build, so the project has yet to be told.
  bool target_is_pinned = false;
  /// The program, where `cuda_compiler` is `other`.
  Path unknown_compiler;

  /// What nvcc gets as `-ccbin`.
  [[nodiscard]] const Path& ccbin() const {
    if (!mpi_wrapper.empty()) return mpi_wrapper;
    return spare_host.empty() ? host.cxx : spare_host;
  }
  [[nodiscard]] bool is_cross() const { return !toolkit.cross_target.empty(); }
};

/// A part that was considered and not taken.
struct Rejection {
  Path path;
  std::string title;
  Code code;
  std::string reason;
};

struct Answer {
  /// Absent when nothing works; an error among the findings then says why.
  std::optional<Toolchain> toolchain;
  std::vector<Finding> findings;
  std::vector<Rejection> rejections;
};

}  // namespace cudapick
