#pragma once

#include "explain/context.hpp"

namespace cudapick {

struct Rebuild {
  std::optional<Cure> cure;
  /// Why the first attempt found no toolchain, if none did.
  std::optional<Finding> refusal;
};

/// Picks and proves a toolchain for each of the advice's attempts, until one works.
Rebuild try_rebuilding(Session& session, const SymptomContext& context, const Advice& advice,
                       const FailedCommand& failed);

}  // namespace cudapick
