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
  std::map<Version, int> modules_by_toolkit;

  void add(const GpuCode& other);
  [[nodiscard]] GpuModule images() const;
};

/// Images are opened only to learn the release, and a large library's first hundreds tell that.
inline constexpr uint64_t k_unpacking_budget = 64 << 20;

/// Reads the fat binaries in a program, shared object or object file, as far as they are whole. With no budget only
/// headers are read: no release is told, and modules without kernels count too.
GpuCode read_gpu_code(const Path& file, const ElfFacts& elf, uint64_t unpacking_budget = k_unpacking_budget);

/// From the best to the worst.
enum class GpuWay { machine_code, ptx, ptx_too_new, none };

/// That of the module's best image.
GpuWay way_to_run(const GpuModule& module, const Gpu& gpu, const Driver& driver);

}  // namespace cudapick
