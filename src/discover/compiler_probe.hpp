#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// All the facts about a C++ compiler, or a wrapper around one, from asking it.
Compiler examine_compiler(Machine& machine, const Path& program, const Strings& flags = {});

/// Whether two names lead to one installation.
inline bool same_compiler(const Compiler& one, const Compiler& other) {
  return one.backend.empty() ? one.cxx == other.cxx : one.backend == other.backend;
}

/// `gcc-12` for `g++-12`, and the other way round; the program itself where the other is not there.
Path c_driver_of(Machine& machine, const Path& cxx);
Path cxx_driver_of(Machine& machine, const Path& cc);

/// A digest of the variables that change what a compiler or its wrapper does.
std::string compiler_variables_digest(const Environment& environment);

}  // namespace cudapick
