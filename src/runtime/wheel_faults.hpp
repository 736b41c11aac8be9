#pragma once

#include "runtime/prescriber.hpp"
#include "runtime/python_report.hpp"

namespace cudapick {

/// Binaries of CUDA packages and NVIDIA's wheels that another wheel has removed or overwritten.
std::vector<PackageFault> damaged_wheels(Machine& machine, const Installation& installation,
                                         const std::vector<CudaPackage>& packages, Prescriber& prescriber);

}  // namespace cudapick
