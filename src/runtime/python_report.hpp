#pragma once

#include "runtime/installation.hpp"

namespace cudapick {

/// A line of the table.
struct PackageSummary {
  std::string name;
  std::string version;
  /// `12.8`, `12`, or `none` for a CPU-only build.
  std::string cuda;
  /// Where the loader takes its CUDA libraries from: `wheels`, `conda`, a folder.
  Strings sources;
  /// `sm_75-sm_120`, `at run time`
  std::string gpu_code;
  /// Of its worst finding; empty when all is well.
  Code fault;
};

struct PackageFault {
  Finding finding;
  /// What `doctor --fix` would run.
  Strings commands;
  /// The packages, modules and libraries that it is about, by which a log may lead to it.
  Strings subjects;
  /// `cudapick start` removes it.
  bool start_cures = false;
};

/// How the packages that use CUDA will fare in an environment. Nothing is imported or run to learn it.
struct PythonReport {
  PythonEnvironment python;
  std::vector<PackageSummary> packages;
  std::vector<PackageFault> faults;
  /// It has packages that use CUDA, or libraries for them.
  bool is_for_cuda = false;
};

PythonReport examine_python(Machine& machine, const PythonEnvironment& python, const std::optional<Driver>& driver);

}  // namespace cudapick
