#pragma once

#include "machine/machine.hpp"

// CMake's Visual Studio generators ignore every variable that names a compiler. They take an instance and a toolset,
// and only until the first project().
namespace cudapick::windows {

/// Why a Visual Studio generator, left alone, would not build with the toolchain. Empty when it would.
std::string reason_to_steer(Machine& machine, const Toolchain& toolchain);

/// Why no Visual Studio generator of this CMake can build with the toolchain. Empty when one can.
std::string reason_against_msbuild(Machine& machine, const Toolchain& toolchain, const Version& cmake);

/// The one to take then: Ninja if it is on that PATH, else NMake, which comes with every toolset.
std::string other_generator(Machine& machine, const std::string& search_path);

/// CMake code that gives such a generator the instance, the MSVC version and the toolkit. From Ninja and NMake it
/// keeps the `-A x64` and `-T` that were meant for Visual Studio.
std::string steering_script(Machine& machine, const Toolchain& toolchain);

/// What nvcc must be given for the toolkit's own headers to compile. Empty for most toolkits.
std::string flag_for_own_headers(Machine& machine, const Toolkit& toolkit);

/// For an initial cache: has the first project() include the steering script, before any file of the user's.
std::string include_before_project(const Path& steering);

/// A toolchain file that includes the user's own, which may be empty, and then the steering script.
std::string chained_toolchain_file(const Path& users, const Path& steering);

/// What find_package(CudaPick) evaluates to steer the generator.
std::string package_code(Machine& machine, const Toolchain& toolchain);

}  // namespace cudapick::windows
