#pragma once

#include "doctor/doctor.hpp"

namespace cudapick {

/// Whether any toolchain works and suits the GPU, and whether builds find it without cudapick.
std::vector<Finding> check_toolchain(const Examination& examination);
/// Broken and half-removed toolkits.
std::vector<Finding> check_toolkits(const Examination& examination);
/// An nvcc that hides another, and variables that lead to different toolkits.
std::vector<Finding> check_search_paths(const Examination& examination);
/// Wheels and conda packages of unequal releases.
std::vector<Finding> check_packages(const Examination& examination);
/// Broken, duplicate and mismatched cuDNN and NCCL.
std::vector<Finding> check_libraries(const Examination& examination);
/// A driver that does not start, or offers no GPU.
std::vector<Finding> check_driver(const Examination& examination);
/// Python packages that will not load, or will not use the GPU.
std::vector<Finding> check_python(const Examination& examination);
std::vector<Repair> python_repairs(const Examination& examination);
std::vector<Finding> check_driver_stub(const Examination& examination);
/// A PyTorch whose extensions the toolkit cannot build.
std::vector<Finding> check_torch(const Examination& examination);

}  // namespace cudapick
