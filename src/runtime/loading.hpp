#pragma once

#include "machine/loader_model.hpp"
#include "runtime/cuda_packages.hpp"

// What happens when a program starts or a package is imported, worked out from the files.
namespace cudapick {

struct LoadFault {
  enum class Kind {
    /// The loader finds no such library.
    missing,
    /// It finds one that lacks a symbol.
    symbol,
    /// It finds an older copy ahead of the environment's.
    shadowed,
  };

  Kind kind = Kind::missing;
  /// The name that is asked for.
  std::string library;
  /// What the loader gives for it.
  Path given;
  /// For a symbol: its name, with its version if it has one, and the file that needs it.
  std::string symbol;
  Path wanted_by;

  bool operator==(const LoadFault&) const = default;
};

struct Loading {
  /// The package's own that it would use.
  std::vector<Path> binaries;
  /// All that those bring in.
  std::vector<Dependency> libraries;
  /// Only about CUDA's libraries, torch's and the C and C++ runtimes. The driver is judged apart.
  std::vector<LoadFault> faults;
  /// Some of its binaries load, and the rest may be optional.
  bool partly_loads = false;
  int cuda_major = 0;
};

Loading load_program(Machine& machine, LoaderModel& loader, const Path& program);

/// `torch` is the environment's CUDA or CPU build, or null. With `after_torch`, the program has imported it first.
Loading load_package(Machine& machine, LoaderModel& loader, const Installation& installation,
                     const CudaPackage& package, const CudaPackage* torch, bool after_torch = false);

}  // namespace cudapick
