#pragma once

#include "request/needs.hpp"

namespace cudapick {

/// A part that is to be fetched, in no package manager's terms.
struct Wanted {
  enum class Kind { toolkit, host, library, cross_runtime };

  Kind kind = Kind::toolkit;
  /// `cuda`, `gcc`, `clang`, `nccl`
  std::string name;
  VersionRange versions;
  /// The CUDA release that it is, or is for.
  Version release;
  /// A toolkit's own libraries; for one of those, the others that come with it.
  std::vector<LibraryNeed> components;
  /// For Clang: the newest GCC whose standard library it may bring.
  std::optional<int> newest_gcc;
  /// For a compiler or a runtime that is for another processor than this machine's.
  std::string processor;

  /// It is a component for a toolkit that is here.
  [[nodiscard]] bool is_addition() const;
  /// `GCC`
  [[nodiscard]] std::string title() const;
  /// `NCCL >=2.20 for CUDA 12`. Equal for parts that the same packages would supply.
  [[nodiscard]] std::string describe() const;
};

/// A range as conda's and pip's solvers take it, which compare whole versions: `<=12.4` becomes `<12.5`.
/// Empty for a range that admits everything.
std::string solver_constraint(const VersionRange& range);

/// The versions that lie in both.
VersionRange narrowed(const VersionRange& range, const std::string& clauses);

}  // namespace cudapick
