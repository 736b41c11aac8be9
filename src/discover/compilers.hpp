#pragma once

#include "discover/places/places.hpp"

namespace cudapick {

/// Fills in the inventory's compilers and MPI wrappers.
void find_compilers(Machine& machine, const Needs& needs, const Places& places, Reach reach, Inventory& inventory);
/// What the request names to compile CUDA, unless that is nvcc or is not there.
std::optional<Compiler> find_cuda_compiler(Machine& machine, const Needs& needs);
std::optional<Compiler> find_project_compiler(Machine& machine, const Needs& needs);

/// The compiler that a value such as CUDAHOSTCXX's or `-ccbin`'s names; one with a defect if there is none.
Compiler examine_named_compiler(Machine& machine, const std::string& value);

/// Whether a value such as CUDACXX's leads to a program, and not to nvcc.
bool names_other_cuda_compiler(Machine& machine, const std::string& value);

/// The last `-ccbin` among nvcc's flags; empty if there is none.
std::string ccbin_among(const Strings& flags);
Strings without_ccbin(const Strings& flags);

}  // namespace cudapick
