#pragma once

#include <cstdint>
#include <string_view>

namespace cudapick {

/// Bytes past the end count as 0.
template <class Number>
Number number_at(std::string_view bytes, size_t offset) {
  uint64_t number = 0;
  for (size_t i = 0; i < sizeof(Number) && offset + i < bytes.size(); ++i)
    number |= uint64_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
  return static_cast<Number>(number);
}

}  // namespace cudapick
