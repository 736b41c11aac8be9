#pragma once

#include "catalog/frameworks.hpp"
#include "discover/python_environment.hpp"

namespace cudapick {

/// torch, JAX or CuPy, as its files describe it. It is never imported.
struct Framework {
  std::string name;
  /// `2.6.0+cu124`
  std::string version;
  /// Its module's folder. Empty while it is only in a lock file.
  Path folder;
  /// The folder of packages, or the lock file, that holds it.
  Path place;
  /// Its CUDA release, or only the major where it takes any. Unknown for a CPU or ROCm build.
  Version cuda;
  /// The prefixes of NVIDIA's libraries that it loads, where they have headers.
  std::map<std::string, Path> libraries;
  std::optional<PythonEnvironment> python;
};

/// The one that the command is about to install from uv.lock, else that of the first environment which has one.
std::optional<Framework> find_framework(Machine& machine, const Needs& needs, const FrameworkKind& kind);
std::optional<Framework> installed_framework(Machine& machine, const PythonEnvironment& python,
                                             const FrameworkKind& kind);

/// `torch 2.6.0+cu124 in /env/lib/python3.11/site-packages`
std::string described(const Framework& framework);

}  // namespace cudapick
