#pragma once

#include "machine/machine.hpp"

// Where toolkits and libraries keep their files on Windows.
namespace cudapick::windows {

/// A toolkit's `tool_dirs` include the folders of its DLLs.
void map_layout(Machine& machine, Toolkit& toolkit);

/// `kind` is `include` or `lib`. cuDNN's installer has a folder in each for every CUDA release.
std::vector<Path> library_folders(Machine& machine, const Path& prefix, const char* kind);
/// Whether a folder of headers is for the same CUDA release as an import library.
bool belongs_with(const Path& headers, const Path& import_library);
/// `bin\12.9\cudnn64_9.dll` for `lib\12.9\x64\cudnn.lib`; empty when it is missing.
Path dll_for(Machine& machine, const Path& import_library);

}  // namespace cudapick::windows
