#pragma once

#include "machine/machine.hpp"

namespace cudapick {

// What `cuInit` answers, from cuda.h.
inline constexpr int k_status_no_device = 100;
inline constexpr int k_status_system_not_ready = 802;
inline constexpr int k_status_driver_mismatch = 803;
inline constexpr int k_status_compat_unsupported = 804;

/// Whether CUDA_VISIBLE_DEVICES holds.
enum class Visibility { as_set, all };

/// Every copy of the driver's library, in the loader's order and then in the usual folders. Stubs are left out.
std::vector<Path> driver_libraries(Machine& machine, const std::vector<Path>& library_path);
/// What one copy says, in a child process. Nothing when it is no driver.
std::optional<Driver> ask_driver(Machine& machine, const Path& library, Visibility visibility);

/// The NVIDIA driver and its visible GPUs. Having none is normal.
std::optional<Driver> find_driver(Machine& machine);

/// For the child process that `find_driver` starts: loads the driver and reports on it, without making a context.
std::string ask_loaded_driver(const Path& library);

}  // namespace cudapick
