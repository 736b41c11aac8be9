#pragma once

#include "cudapick/inventory.hpp"

namespace cudapick {

/// Whether machine code or PTX for an architecture can run on a GPU, given a driver that reads it.
bool image_fits(int number, std::string_view variant, bool is_ptx, int gpu);

/// Whether any of this code can.
bool has_code_for(const std::vector<Architecture>& code, int gpu);

}  // namespace cudapick
