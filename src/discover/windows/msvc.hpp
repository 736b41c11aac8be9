#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"

namespace cudapick::windows {

/// A compiler for each toolset of each Visual Studio. Its version is the toolset's: 14.39.33519.
std::vector<Compiler> find_compilers(Machine& machine, const Needs& needs);

/// The toolset that a path or a program's name leads to; one with a defect if there is none.
Compiler examine_named_compiler(Machine& machine, const std::string& value);

/// `VC\Tools\MSVC\14.39.33519`
Path toolset_folder(const Compiler& compiler);

/// Whether a value of CXX or CC names a compiler whose objects MSVC can link with: cl, clang-cl and their like.
bool suits_msvc(Machine& machine, const std::string& value);
std::vector<Finding> project_compiler_warnings(Machine& machine);

}  // namespace cudapick::windows
