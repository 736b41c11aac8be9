#pragma once

#include "audit/audit.hpp"

// A build may be all of one piece, and still not what the request or the variables ask for.
namespace cudapick {

/// `is_own_choice`: the build's own flags named its toolkit, which outranks all but cudapick's flags.
std::vector<Finding> unmet_pins(const AuditContext& context, const Ingredients& ingredients, bool is_own_choice);
std::vector<Finding> unmet_pins(const AuditContext& context, const Ingredients& ingredients, OwnChoices own);

/// The pinned host compiler, and the architectures of `--arch`.
std::vector<Finding> unmet_pins(const AuditContext& context, const BinaryReport& binary, OwnChoices own);

}  // namespace cudapick
