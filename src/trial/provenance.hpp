#pragma once

#include <set>

#include "machine/machine.hpp"
#include "model/trial_result.hpp"

namespace cudapick {

/// Whether a header or library that went into a build is the toolchain's own.
class Provenance {
 public:
  Provenance(Machine& machine, const Toolchain& toolchain);

  /// The toolchain's own file, if `used` stands in its place and is another. Empty for its own and unrelated files.
  [[nodiscard]] Path displaced_by(const Path& used) const;

 private:
  Machine& m_machine;
  /// By the header's name, or the library's up to its first dot.
  std::map<std::string, Path> m_own;
};

/// A failure, if the files that a trial used or what its program printed show another toolchain's parts.
std::optional<TrialResult> mix_in_trial(Machine& machine, const Toolchain& toolchain, const std::set<std::string>& used,
                                        const std::optional<std::string>& printed);

}  // namespace cudapick
