#pragma once

#include "catalog/mechanisms.hpp"
#include "cudapick/toolchain.hpp"
#include "model/target.hpp"
#include "util/text.hpp"

namespace cudapick {

struct HostDemand {
  Family family = Family::gcc;
  VersionRange versions;
};

struct LibraryNeed {
  std::string name;
  VersionRange versions;
  bool is_static = false;
  /// A shared copy will do where no archive fits.
  bool or_shared = false;
};

struct ArchitectureList {
  std::vector<Architecture> named;
  bool native = false;
  Origin origin;
};

/// A setting that asks for a part by its versions, or else names its place.
template <class Demand>
struct PartNeed {
  Setting setting;
  /// Absent for a path or a program's name.
  std::optional<Demand> demand;
};

/// What is to compile the CUDA files.
struct CompilerNeed {
  Setting setting;
  /// `other` for a program, which may yet turn out to be Clang.
  CudaCompiler kind = CudaCompiler::nvcc;
  /// For `clang` or `clang-19`.
  std::optional<VersionRange> clang_versions;
};

struct ProcessorNeed {
  /// As `uname -m` would say.
  std::string name;
  Origin origin;
};

/// A request, checked and parsed. Its lists are strongest first.
struct Needs {
  /// As it was typed, for messages and keys.
  Request request;
  std::vector<PartNeed<VersionRange>> toolkits;
  std::vector<PartNeed<HostDemand>> hosts;
  std::vector<Setting> library_roots;
  std::optional<Setting> project_compiler;
  /// The processor or system that the project's own settings build for, such as a toolchain file's.
  std::optional<Setting> project_target;
  std::optional<CompilerNeed> compiler;
  std::optional<Setting> python;
  std::optional<Setting> framework;
  std::vector<LibraryNeed> libraries;
  /// From `--arch`: required, and handed over.
  std::optional<ArchitectureList> architectures;
  /// From CUDAARCHS and its like: wished for, and left to the project.
  std::optional<ArchitectureList> project_architectures;
  /// The machines that are built for, if not this one.
  std::vector<Target> targets;
  /// Theirs, if they tell. Where it is not this machine's, the build is a cross build.
  std::optional<ProcessorNeed> processor;
  std::optional<int> standard;
  bool allows_unsupported_compiler = false;
  MechanismKinds disabled;

  [[nodiscard]] std::vector<Setting> roots_of(const std::string& library) const;
};

/// Throws an Error that names the setting and what it takes.
Needs parse_needs(const Request& request);
/// With further settings, such as those that a machine's variables make.
Needs with_settings(const Needs& needs, const std::vector<Setting>& more);

/// Nothing when the setting names a path instead. Throws when it is neither.
std::optional<VersionRange> parse_toolkit_demand(const Setting& setting);
/// Nothing when the setting names a program instead.
std::optional<HostDemand> parse_host_demand(const Setting& setting);

/// `--cuda 12.4` or `CUDAPICK_CUDA=12.4`
std::string as_typed(const Setting& setting);
[[noreturn]] void refuse_setting(const Setting& setting, const std::string& problem, const std::string& remedy);

/// The value of a key such as `locked`, whose flag takes none. Throws when it is neither true nor false.
bool is_switched_on(const Setting& setting);

/// `86`, `8.6`, `sm_86`, `90a`, `90+PTX`, `90-real`, `compute_90`, `native`, and lists of them.
std::optional<ArchitectureList> parse_architectures(std::string_view text);

}  // namespace cudapick
