#pragma once

#include "machine/machine.hpp"

// CMake's Visual Studio generators ignore every variable that names a compiler. They take an instance and a toolset,
// and only until the first project().
namespace cudapick::windows {

/// Why a Visual Studio generator, left alone, would not build with the toolchain. Empty when it would.
std::string reason_to_steer(Machine& machine, const Toolchain& toolchain);

/// Whether MSBuild has NVIDIA's files for the toolkit, in the toolkit or in the instance.
bool can_use_msbuild(Machine& machine, const Toolchain& toolchain);

/// CMake code that gives such a generator the instance, the MSVC version and the toolkit. Others it leaves alone.
std::string steering_script(const Toolchain& toolchain);

/// For an initial cache: has the first project() include the steering script, before any file of the user's.
std::string include_before_project(const Path& steering);

/// A toolchain file that includes the user's own, which may be empty, and then the steering script.
std::string chained_toolchain_file(const Path& users, const Path& steering);

/// What find_package(CudaPick) evaluates to steer the generator.
std::string package_code(Machine& machine, const Toolchain& toolchain);

}  // namespace cudapick::windows
