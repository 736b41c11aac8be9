#pragma once

#include "machine/machine.hpp"

// The hand-over as CMake and Meson read it.
namespace cudapick {

std::vector<CMakeVariable> cmake_variables(Machine& machine, const Toolchain& toolchain, const Handover& handover);

/// An initial cache, for `cmake -C`. It yields to the user's own -D flags.
std::string cmake_script(const Handover& handover);

/// The part of it that puts flags before the user's own.
std::string cmake_flags_script(const Strings& compile_flags, const Strings& link_flags);

/// For `meson setup --native-file`. `launcher` is ccache or the like, or empty.
std::string meson_native_file(const Handover& handover, const Path& launcher);

}  // namespace cudapick
