#pragma once

#include "builds/build_system.hpp"
#include "discover/fat_binary.hpp"
#include "machine/loader_model.hpp"
#include "machine/machine.hpp"
#include "os/system.hpp"
#include "request/needs.hpp"

namespace cudapick {

enum class Role { compiler, headers, linked, loaded };

/// A piece of CUDA that went into a build, or that the loader would add to it.
struct Ingredient {
  Role role = Role::compiler;
  /// `nvcc`, `cuda` for the runtime, or a library's name as `--with` takes it.
  std::string name;
  /// Empty for a compiler that is known only from its output.
  Path path;
  /// The release that it belongs to, or was built for. It may be only a major, or unknown.
  Version cuda;
  /// Only for cuDNN and NCCL.
  Version version;

  auto operator<=>(const Ingredient&) const = default;
};

/// Each with the first file that it was seen to go into.
using Ingredients = std::map<Ingredient, Path>;

struct BinaryReport {
  Path file;
  ElfFacts elf;
  GpuCode code;
  /// `GCC 12.2.0`, for its own objects and for those of static libraries.
  Strings compilers;
  /// CUDA's libraries, the C++ runtime, and whatever is missing.
  std::vector<Dependency> loads;
  Strings runs_on;
  /// Its `code` is that of all its objects, and `elf` tells only their processor.
  bool is_static_library = false;

  [[nodiscard]] bool is_program() const {
    return k_on_windows ? elf.soname.empty() : has(mapped(elf.sections, &ElfSection::name), ".interp");
  }
};

enum class Subject { folder, binary, wheel };

struct AuditReport {
  Path subject;
  Subject kind = Subject::folder;
  /// Null for anything but a build system's folder.
  const BuildSystem* system = nullptr;
  Ingredients ingredients;
  std::vector<BinaryReport> binaries;
  std::vector<Finding> findings;
  /// What left no trace, so that nothing is said of it.
  Strings not_checked;
  /// For each finding, the files that it was made of.
  std::vector<std::set<Path>> affected;

  /// One that says the same of another file only adds that file to its details.
  void add(Finding finding, const Path& file = {});
};

struct AuditContext {
  Machine& machine;
  Needs needs;
  /// The parts that are known to be installed. No other program is run, and no other library is loaded.
  Inventory installed;
  /// Where binaries are to run: this machine, or a snapshot's. Without one they are not looked into.
  std::optional<Inventory> target;
  /// LD_LIBRARY_PATH's folders. Without them the loader's choices are left out, as they are for a snapshot.
  std::optional<std::vector<Path>> library_path;
  /// For a build that has just run: when it started. Only what was made since, and all that went into it, counts,
  /// and the parts that it used may be run and loaded.
  std::optional<int64_t> built_since_ns;
};

/// A build folder, a program, a shared object, an object file, a static library or a wheel. Throws an Error for
/// anything else.
AuditReport audit(AuditContext& context, const Path& subject);

AuditReport audit_folder(const AuditContext& given, const Path& folder);

/// `the headers of CUDA 12.4`, `NCCL 2.26.5 for CUDA 12`
std::string title(const Ingredient& ingredient);
/// `compiler`, `headers`, `linked`, `loaded`
std::string title(Role role);

}  // namespace cudapick
