#pragma once

#include "machine/machine.hpp"

// MSVC links with a DLL only through its import library, and NVIDIA's wheels leave those out.
namespace cudapick::windows {

bool lacks_import_library(const Library& library);

/// The bytes of `cublas.lib`, `cublasLt.lib` and so on, by their names.
using ImportLibraries = std::map<std::string, std::string>;

/// The toolset's lib.exe makes them from the DLLs' exports. One that it fails to make is left out, and the link then
/// says which.
ImportLibraries make_import_libraries(Machine& machine, const Compiler& host, const Library& library);

}  // namespace cudapick::windows
