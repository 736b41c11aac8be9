#pragma once

#include <memory>

#include "resolve/pins.hpp"

namespace cudapick {

/// Gives Clang a folder of another standard library's headers.
inline const std::string k_library_headers_flag = "-stdlib++-isystem";

/// What a search must know of the program that compiles CUDA: nvcc takes a host compiler, and Clang is its own.
class CompilerRules {
 public:
  virtual ~CompilerRules() = default;

  /// What may become a toolchain's `host`, best first.
  [[nodiscard]] virtual std::vector<const Compiler*> hosts() const = 0;
  /// What rules one out without a trial.
  [[nodiscard]] virtual std::optional<Finding> misfit(const Toolkit& toolkit, const Compiler& host) const = 0;
  /// Whether the fate of the earlier ones, with the same toolkit, leaves hope for it.
  [[nodiscard]] virtual bool is_worth_trying(const Compiler& host, const std::vector<Rejection>& earlier) const = 0;
  /// Fills in what follows from a toolchain's toolkit and host.
  virtual void complete(Toolchain& toolchain) const = 0;
};

/// `ranked` are the compilers that the pins leave, best first. The arguments must outlive the rules.
std::unique_ptr<CompilerRules> compiler_rules_for(const Inventory& inventory, const Needs& needs,
                                                  const Pinned<Compiler>& pinned, std::vector<const Compiler*> ranked);

CudaCompiler cuda_compiler_of(const Inventory& inventory, const Needs& needs);

/// The refusal of a request that names a compiler for CUDA which is not there.
std::optional<Finding> missing_cuda_compiler(const Inventory& inventory, const Needs& needs);

}  // namespace cudapick
