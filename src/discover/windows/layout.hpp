#pragma once

#include "machine/machine.hpp"

// Where toolkits and libraries keep their files on Windows.
namespace cudapick::windows {

/// A toolkit's `tool_dirs` include the folders of its DLLs.
void map_layout(Machine& machine, Toolkit& toolkit);

/// `kind` is `include`, `lib` or `bin`. cuDNN's installer has a folder in each for every CUDA release.
std::vector<Path> library_folders(Machine& machine, const Path& prefix, const char* kind);
/// The import library in a folder. NVIDIA's wheels have none, so for their `lib` it is the DLL itself.
std::vector<Path> linkable_files(Machine& machine, const Path& folder, const std::string& name);
/// `cublasLt` for `cublasLt64_13.dll`. Empty for a file that is no DLL.
std::string link_name_of_dll(const Path& file);
/// Whether a folder of headers is for the same CUDA release as an import library.
bool belongs_with(const Path& headers, const Path& import_library);
/// Whether the toolkit's Thrust, CUB and libcu++ refuse cl's traditional preprocessor, which nvcc leaves switched on.
bool needs_conforming_preprocessor(Machine& machine, const Toolkit& toolkit);
/// `bin\12.9\cudnn64_9.dll` for `lib\12.9\x64\cudnn.lib`; empty when it is missing.
Path dll_for(Machine& machine, const Path& import_library);

}  // namespace cudapick::windows
