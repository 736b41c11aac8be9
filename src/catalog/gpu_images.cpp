#include "catalog/gpu_images.hpp"

#include <array>

#include "util/text.hpp"

namespace cudapick {
namespace {

/// Their machine code runs on no other GPU.
constexpr std::array k_jetson_architectures = {32, 53, 62, 72, 87, 101, 110};

}  // namespace

bool image_fits(int number, std::string_view variant, bool is_ptx, int gpu) {
  if (number >= gpu) return number == gpu;
  if (is_ptx && variant.empty()) return true;
  return variant != "a" && !has(k_jetson_architectures, number) && number / 10 == gpu / 10;
}

bool has_code_for(const std::vector<Architecture>& code, int gpu) {
  return std::ranges::any_of(
      code, [&](const Architecture& one) { return image_fits(one.number, one.variant, one.ptx, gpu); });
}

}  // namespace cudapick
