#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cudapick/finding.hpp"
#include "cudapick/request.hpp"
#include "cudapick/version.hpp"

namespace cudapick {

/// What is wrong with a part.
struct Defect : Finding {
  /// The file whose absence is the fault, if that is what it is.
  std::string missing_file;
};

/// What toolkits, compilers and libraries have in common.
struct Part {
  Version version;
  /// Everything that leads to this part, strongest first.
  std::vector<Origin> origins;
  /// Why it cannot be used; empty for a sound part.
  std::vector<Defect> defects;

  [[nodiscard]] Origin origin() const { return origins.empty() ? Origin{} : origins.front(); }
};

/// A libstdc++ with the newest symbol versions that it has, or, without a file, those that a library needs.
struct CxxRuntime {
  Path file;
  Version glibcxx;
  Version cxxabi;

  [[nodiscard]] bool covers(const CxxRuntime& needed) const {
    return glibcxx >= needed.glibcxx && cxxabi >= needed.cxxabi;
  }
};

/// A GPU architecture, and which kinds of code to make for it.
struct Architecture {
  int number = 0;
  /// Empty, `a` or `f`.
  std::string variant;
  bool sass = true;
  bool ptx = false;

  /// `90a`
  [[nodiscard]] std::string name() const { return std::to_string(number) + variant; }
  bool operator==(const Architecture&) const = default;
};

/// One copy of cuDNN or NCCL, or one of a toolkit's own components.
struct Library : Part {
  std::string name;
  Version header_version;
  /// The CUDA release that it was built with.
  Version cuda;
  Path prefix;
  Path include_dir;
  /// Empty for a library that is only headers.
  Path file;
  bool is_static = false;
  CxxRuntime needed_runtime;
  /// The libstdc++ in the library's own folder, as conda has it.
  CxxRuntime bundled_runtime;
  /// Whether it has a run path that leads to the libraries beside it.
  bool has_run_path = false;
  /// On Windows `file` is the import library, and this is the DLL that it stands for.
  Path dll;
  Version needed_glibc;
  /// What its kernels were compiled for. Empty when that is not known.
  std::vector<Architecture> gpu_code;
};

/// The compiler versions that a toolkit's host_config.h admits: majors, or `_MSC_VER` values.
struct CompilerBounds {
  std::optional<int> lowest;
  std::optional<int> highest;

  [[nodiscard]] bool admits(int version) const {
    return version >= lowest.value_or(version) && version <= highest.value_or(version);
  }
};

/// How a toolkit's files are arranged, which follows from who packaged it.
enum class Layout { other, nvidia, debian, fedora, conda, wheels, hpc_sdk, nix };

struct Toolkit : Part {
  Path root;
  /// The program itself, behind any links and scripts.
  Path nvcc;
  Layout layout = Layout::other;
  /// Whether builds that expect NVIDIA's own layout can use the root as it is.
  bool is_classic = false;
  std::vector<Path> tool_dirs;
  std::vector<Path> include_dirs;
  std::vector<Path> library_dirs;
  Path stubs_dir;
  Path cicc;
  Path libdevice_dir;
  Path cudart;
  /// Lines of nvcc.profile that pass flags to nvcc's tools.
  std::vector<std::string> profile_flags;
  CompilerBounds gcc;
  CompilerBounds clang;
  CompilerBounds msvc;
  /// 86 stands for sm_86. Ascending.
  std::vector<int> architectures;
  std::vector<Library> components;
  /// The folder of NVIDIA's MSBuild files, where the toolkit has them.
  Path msbuild_dir;
  /// Only in a cross build: `targets/sbsa-linux`, which the headers and libraries above are then taken from.
  Path cross_target;
};

/// One installed IDE or Build Tools.
struct VisualStudio {
  Path root;
  Version version;
  /// `Visual Studio Build Tools 2022`
  std::string name;
  Version default_toolset;
  /// Whether Visual Studio's installer knows it.
  bool is_registered = false;
};

enum class Family { gcc, clang, msvc, other };

struct Compiler : Part {
  Family family = Family::other;
  /// What to give nvcc.
  Path cxx;
  /// The wrapper through which it was found, if any.
  Path wrapper;
  /// The program that does the compiling. Equal for all names of one installation.
  Path backend;
  /// Flags that came with its name, as in `CXX="g++ -m64"`.
  std::vector<std::string> flags;
  std::string target;
  Version glibc;
  bool uses_libcxx = false;
  CxxRuntime runtime;
  std::vector<Path> include_dirs;
  std::vector<Path> link_dirs;
  /// For MSVC: where the toolset is installed, and the oldest CUDA that its standard library admits.
  VisualStudio studio;
  Version lowest_cuda;
  /// For Clang: what it compiles CUDA for when it is told nothing.
  int default_architecture = 0;
};

/// `mpicxx` or its like, as the user or the build named it. It runs whichever compiler its variables name.
struct MpiWrapper {
  Path program;
  Origin origin;
};

struct Gpu {
  std::string name;
  int architecture = 0;
};

struct Driver {
  /// The newest CUDA release that it fully supports.
  Version cuda;
  Path library;
  /// Those that CUDA_VISIBLE_DEVICES leaves visible.
  std::vector<Gpu> gpus;
  /// What `cuInit` answered. With any other than 0 there are no GPUs.
  int status = 0;
};

struct System {
  /// From os-release: `ubuntu`, `debian` and `24.04`.
  std::string id;
  std::string like;
  Version version;
  std::string processor;
  /// What its programs load. Only snapshots have these.
  Version glibc;
  CxxRuntime runtime;
  /// That of the Ubuntu or Debian release that it is built on, such as `jammy`.
  std::string codename;
};

/// The facts about a machine from which a toolchain is chosen.
struct Inventory {
  System system;
  std::vector<Toolkit> toolkits;
  std::vector<Compiler> compilers;
  /// What the project would compile its C++ with: CXX, else `c++`.
  std::optional<Compiler> project_compiler;
  std::vector<Library> libraries;
  std::optional<Driver> driver;
  /// What the machine's variables add to a request, such as CUDAARCHS.
  std::vector<Setting> settings;
  std::vector<Finding> findings;
  /// Strongest first. The compilers under them are among `compilers`.
  std::vector<MpiWrapper> mpi_wrappers;
  /// What `--compiler` or CUDACXX leads to, unless that is nvcc.
  std::optional<Compiler> cuda_compiler;
  /// Only in a cross build: the processor for which the parts above were examined.
  std::string cross_processor;
};

}  // namespace cudapick
