#pragma once

#include "cudapick/inventory.hpp"
#include "util/text.hpp"

namespace cudapick {

/// How to get an MSVC toolset that the toolkit admits.
std::string msvc_remedy(const Toolkit& toolkit, const std::vector<Compiler>& installed);

}  // namespace cudapick
