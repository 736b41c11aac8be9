#pragma once

#include "machine/machine.hpp"

// The hand-over as CMake and Meson read it.
namespace cudapick {

std::vector<CMakeVariable> cmake_variables(Machine& machine, const Toolchain& toolchain, const Handover& handover);

/// The help text of the cache entries that cudapick sets.
inline constexpr const char* k_cmake_entry_mark = "Chosen by cudapick";

/// An initial cache, for `cmake -C`. It yields to the user's own -D flags. CMake is to read the hook with the project.
std::string cmake_script(const Handover& handover, const Path& project_hook = {});

/// The part of it that puts compile flags before the user's own.
std::string cmake_flags_script(const Strings& flags);

/// For `meson setup --native-file`. `launcher` is ccache or the like, or empty.
std::string meson_native_file(const Handover& handover, const Path& launcher);

}  // namespace cudapick
