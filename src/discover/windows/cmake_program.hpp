#pragma once

#include "machine/machine.hpp"

// What the CMake that a build will call can do with Visual Studio.
namespace cudapick::windows {

/// The first TOOL.exe in a value of PATH that is not one of cudapick's stand-ins. Empty when there is none.
Path tool_on(Machine& machine, const std::string& search_path, const std::string& tool);

/// Unknown when there is no such program, or it does not say.
Version cmake_version(Machine& machine, const Path& cmake);

/// Whether it has a generator for the Visual Studio. An unknown CMake is taken to be new.
bool cmake_knows(const Version& cmake, const VisualStudio& studio);
/// Whether that generator can also be made to use the toolset.
bool cmake_can_select(const Version& cmake, const Compiler& toolset);

/// conda's compiler packages set CMAKE_GENERATOR, even to a Visual Studio that is absent. That is nobody's choice.
bool has_condas_generator(Machine& machine);

}  // namespace cudapick::windows
