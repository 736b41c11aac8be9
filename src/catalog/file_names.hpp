#pragma once

#include "util/text.hpp"

// Telling CUDA's files from others, for folders such as /usr/include that hold both.

namespace cudapick {

/// Every use of a toolkit includes one of these, so they tell which one a build took.
const Strings& runtime_headers();

bool is_cuda_tool(std::string_view name);
/// A header, a folder of headers or a library of the toolkit. cuDNN, NCCL and the driver are not.
bool is_toolkit_file(std::string_view name);
/// A header or library of one of the kinds in catalog/libraries.hpp.
bool is_file_of(const std::string& library, std::string_view name);

/// Whether a header's name is one of the few from which a build's toolkit and libraries can be told.
bool is_telling_header(std::string_view path);
/// `cuda` for libcudart, `nccl` for libnccl_static.a; empty for any library that is not CUDA's.
std::string cuda_library_name(std::string_view file_name);
/// The same for a telling header.
std::string library_of_header(std::string_view file_name);

}  // namespace cudapick
