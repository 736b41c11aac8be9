#pragma once

#include "discover/framework.hpp"

// Two files in an environment give a toolchain to each Python that starts in it, for builds at run time.
namespace cudapick {

/// The module that sets the variables. It rests as soon as the toolchain or the framework has changed.
std::string choice_module(Machine& machine, const Toolchain& toolchain, const std::optional<Framework>& framework);

/// Returns the file that Python starts from.
Path attach_choice(const PythonEnvironment& python, const std::string& module);
/// False when there was none.
bool detach_choice(const PythonEnvironment& python);

}  // namespace cudapick
