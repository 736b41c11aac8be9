#pragma once

#include "cudapick/finding.hpp"

namespace cudapick::code {

#define CUDAPICK_SECTION(title)
#define CUDAPICK_FINDING(name, ...) inline constexpr Code name(#name);
#include "catalog/findings/all.def"

}  // namespace cudapick::code
