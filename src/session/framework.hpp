#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"
#include "resolve/choose.hpp"

// `--for`: an extension must be built with the CUDA release, and the libraries, of the framework that loads it.
namespace cudapick {

/// Stands around the proof of a candidate: it may change the candidate first, and ask more of it.
using Adjustment = std::function<TrialResult(Toolchain&, const Prover&)>;
using Picker = std::function<Answer(const Needs&, const Adjustment&)>;

/// Picks to match the framework that the request names, or as asked if it names none.
Answer pick_for_framework(Machine& machine, const Needs& needs, const Picker& pick);

/// What `install` must meet, best first: the request with the framework's release and libraries as pins and with the
/// components that its headers need, then the same with any release of that major. Throws an Error when the framework
/// is not there.
std::vector<Needs> with_framework(Machine& machine, const Needs& needs);

}  // namespace cudapick
