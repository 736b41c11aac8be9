#pragma once

#include "builds/cmake/folder.hpp"

// With a Visual Studio generator it is -G, -T and the instance that name the parts.
namespace cudapick::windows {

/// Adds what CMAKE_GENERATOR, CMAKE_GENERATOR_INSTANCE and CMAKE_GENERATOR_TOOLSET ask for, as the command's pins.
void add_generator_pins(Request& request, const CMakeValues& definitions);

/// A folder keeps its MSVC once C++ is enabled, as it is when a configure has stopped at "No CUDA toolset found".
void add_folder_pins(Request& request, const CMakeFolder& folder);

/// The hand-over was made for the CMake on PATH and for any arguments. This fits it to the configure command in hand.
void fit_to_command(Machine& machine, const Toolchain& toolchain, Command& command);

}  // namespace cudapick::windows
