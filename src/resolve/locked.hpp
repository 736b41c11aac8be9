#pragma once

#include "request/needs.hpp"

namespace cudapick {

/// The refusal of a locked request, reworded as the difference between the lock and this machine. Any other stays.
Finding with_lock_difference(Finding refusal, const Inventory& inventory, const Needs& needs);

}  // namespace cudapick
