#include <cstdint>

#include "os/system.hpp"
#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::string k_target = cudapick::process_environment().at("CUDAPICK_FUZZ_TARGET");
  cudapick::run_fuzz_target(k_target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
