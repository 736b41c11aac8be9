#pragma once

#include <set>

#include "cudapick/toolchain.hpp"
#include "os/elf.hpp"

namespace cudapick {

/// Machine code (SASS) or PTX for one architecture.
struct GpuImage {
  int number = 0;
  /// Empty, `a` or `f`.
  std::string variant;
  bool is_ptx = false;
  /// For PTX: the oldest CUDA release whose driver can compile it.
  Version needed_driver;

  /// `sm_90a`, `compute_80`
  [[nodiscard]] std::string name() const;
  auto operator<=>(const GpuImage&) const = default;
};

/// The kernels of one source file, or of one device link, in every form that they were built in.
using GpuModule = std::set<GpuImage>;

struct GpuCode {
  /// How many modules there are of each make-up. Those without kernels are left out.
  std::map<GpuModule, int> modules;
  /// The releases that made its machine code.
  std::set<Version> toolkits;

  [[nodiscard]] GpuModule images() const;
};

/// Reads the fat binaries in a program, shared object or object file, as far as they are whole.
GpuCode read_gpu_code(const Path& file, const ElfFacts& elf);

}  // namespace cudapick
