#pragma once

#include "catalog/libraries.hpp"
#include "machine/machine.hpp"

// Which files make up one copy of a library, in folders that may hold other packages too.
namespace cudapick {

/// 12.4.127 for libcudart.so.12.4.127
Version version_in_file_name(const Path& file);

/// Below these folders, those in which NVIDIA's archives and packages keep a build for each CUDA major: `lib/12`,
/// `lib/libcudss/12`, `include/nvshmem_12`.
std::vector<Path> folders_for_majors(Machine& machine, const LibraryKind& kind, const std::vector<Path>& folders);
/// The major that such a folder is named for.
std::optional<int> major_of_folder(const Path& folder);

/// Its headers and folders of headers, directly in its `include_dir`.
std::vector<Path> header_entries(Machine& machine, const Library& library);
/// What lies beside a shared library and belongs to it: what it loads by name, and what programs link with it.
std::vector<Path> sibling_files(Machine& machine, const Library& library);
/// The installed ones of its kind's `companions`, shared where there is a choice.
std::vector<Path> companion_files(Machine& machine, const Library& library);
/// The file that holds the kernels: the library itself, or one beside it. Empty when that is missing.
Path gpu_code_file(Machine& machine, const LibraryKind& kind, const Path& file);

}  // namespace cudapick
