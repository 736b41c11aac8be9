#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"

// `--for torch`: an extension must be built with the CUDA release, and the libraries, of the framework that loads it.
namespace cudapick {

/// Changes a candidate before it is proved.
using Adjustment = std::function<void(Toolchain&)>;
using Picker = std::function<Answer(const Needs&, const Adjustment&)>;

/// Picks to match the framework that the request names, or as asked if it names none.
Answer pick_for_framework(Machine& machine, const Needs& needs, const Picker& pick);

/// The request with the framework's own release and libraries as pins. Throws an Error when it is not installed.
Needs with_framework(Machine& machine, const Needs& needs);

}  // namespace cudapick
