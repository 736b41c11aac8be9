#pragma once

#include <functional>

#include "model/trial_result.hpp"
#include "request/needs.hpp"

namespace cudapick {

/// Tries a toolchain, and fills in its hand-over and any header repair.
using Prover = std::function<TrialResult(Toolchain&)>;

/// A prover that tries nothing, for snapshots and suggestions.
TrialResult leave_unproved(Toolchain& toolchain);

/// Applies the rules of choice. It does no I/O of its own.
Answer choose(const Inventory& inventory, const Needs& needs, const Prover& prove);

/// The answer if the best-ranked part of each kind works, which no wider search could change. Otherwise nothing.
std::optional<Answer> choose_first(const Inventory& inventory, const Needs& needs, const Prover& prove);

}  // namespace cudapick
