#pragma once

#include "util/text.hpp"

namespace cudapick::windows {

/// Whether a file of this name can be started: `.exe`, `.com`, `.bat` or `.cmd`.
bool is_program_name(const Path& file);
bool is_batch_file(const Path& file);
/// The files that a command's name may stand for, in cmd's order.
std::vector<Path> program_spellings(const Path& name);
/// The first of them that exists, or an empty path.
Path existing_program(const Path& name);

/// Whether it is one of the Store's aliases, such as its `python.exe`. They can be started, but not opened.
bool is_app_alias(const Path& file);

/// With 8.3 names, where the disk keeps them. Otherwise as it is.
Path short_path(const Path& path);
/// Whether a program that reads its paths in the system's code page, as nvcc and its tools do, gets this one whole.
bool fits_code_page(const Path& path);
inline Path in_code_page(const Path& path) { return fits_code_page(path) ? path : short_path(path); }

/// Without junctions, links and short names, in the letter case that is on the disk. Empty when it does not exist.
Path final_path(const Path& path);
/// `lies_under`, in any letter case.
bool lies_within(const Path& path, const Path& folder);

}  // namespace cudapick::windows
