#pragma once

#include "audit/audit.hpp"

namespace cudapick {

/// The names of the `.cu` files that nvcc compiled into a binary. None once it is stripped.
std::set<std::string> cuda_source_names(const BinaryReport& binary);

}  // namespace cudapick
