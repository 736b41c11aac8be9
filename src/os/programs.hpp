#pragma once

#include "util/text.hpp"

namespace cudapick {

/// The file that a shell with this PATH would start for a name, relative entries included. Empty when there is none.
/// `is_passed_over` is asked of each that is found on PATH.
Path program_for_command(const std::string& name, const std::string& search_path,
                         bool (*is_passed_over)(const Path&) = nullptr);

/// Whether a program is one of cudapick's stand-ins for CMake and Meson.
bool is_shim(const Path& program);

}  // namespace cudapick
