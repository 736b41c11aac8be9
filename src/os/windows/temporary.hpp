#pragma once

#include "cudapick/types.hpp"

// nvcc puts the names of its temporary files into cmd's command lines unquoted. With a space or `&` in them it fails
// without a word.
namespace cudapick::windows {

bool suits_nvcc_as_temporary(const Path& folder);

/// The folder itself, or its 8.3 name, if nvcc can work in that. Otherwise one of this account's own in the system's
/// temporary folder, which is made here. Empty when there is none.
Path temporary_folder_for_nvcc(const Path& folder);

}  // namespace cudapick::windows
