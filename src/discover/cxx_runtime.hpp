#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// The newest GLIBCXX and CXXABI among symbol versions.
CxxRuntime newest_runtime_versions(const Strings& symbol_versions);
Version newest_glibc_version(const Strings& symbol_versions);

/// What a libstdc++ offers. gcc-toolset's is a linker script around the system's, and gives no versions.
CxxRuntime examine_cxx_runtime(Machine& machine, const Path& file);

}  // namespace cudapick
