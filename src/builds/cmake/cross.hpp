#pragma once

#include "builds/cmake/arguments.hpp"
#include "machine/machine.hpp"

// How a CMake command says that it builds for another system.
namespace cudapick {

/// The compilers and the system that a configure's toolchain file sets, if it is one for another system. Else nothing.
CMakeValues read_cross_toolchain_file(Machine& machine, const Path& cmake, const CMakeArguments& parsed);

/// Whether it is one of the entries that the functions below read.
bool describes_cmake_target(const std::string& name);
/// `aarch64` or `x86_64-windows`; empty where the definitions leave it to the compilers.
std::string cmake_project_target(const CMakeValues& definitions);
/// What CMake adds to every command of the C++ compiler to make it a cross compiler, with a space before each flag.
std::string cmake_cross_flags(const CMakeValues& definitions);

}  // namespace cudapick
