#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// Whether two versions are the same as far as both are known.
bool agree(const Version& one, const Version& other);

/// What the others are measured against: the compiler, else the runtime's headers or library. Null if there is none.
const Ingredient* leading_ingredient(const Ingredients& ingredients);

/// The mixes among the ingredients of one program or library. `installed` are the releases on this machine.
std::vector<Finding> find_mixes(const Ingredients& ingredients, const std::vector<Version>& installed, bool is_program);

}  // namespace cudapick
