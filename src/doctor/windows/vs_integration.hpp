#pragma once

#include "doctor/doctor.hpp"

namespace cudapick::windows {

/// Whether each Visual Studio has NVIDIA's MSBuild files, whole and current. Without them CMake says
/// "No CUDA toolset found".
Check vs_integration_check();

}  // namespace cudapick::windows
