#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Whether a library is one of a toolkit's link stubs, or a copy of the stub libcuda. It is not loaded.
bool is_link_stub(Machine& machine, const Path& library, const std::vector<Toolkit>& toolkits);

}  // namespace cudapick
