#pragma once

#include <cstdio>

#include "cudapick/types.hpp"
#include "util/text.hpp"

// This process's arguments, variables, streams and file.
namespace cudapick::windows {

/// As UTF-8, without the program. A shim's start with `__shim` and its tool's name.
Strings program_arguments();

/// Windows ignores the letter case of a variable's name, so an Environment holds each under this one spelling.
std::string variable_name(std::string_view name);

/// A console is given UTF-16, so that it shows every letter whatever its code page. Anything else gets the bytes.
bool write_stream(std::FILE* stream, std::string_view text);
/// In the code page in which cmd reads a batch file. Nothing when that lacks one of the letters.
std::optional<std::string> in_console_code_page(std::string_view text);
std::string from_utf16(std::string_view bytes_with_mark);

/// Puts a copy of `program` into a folder as TOOL.exe, since a batch file cannot stand in for a program.
void write_shim(const Path& folder, const std::string& tool, const Path& program);
bool is_shim(const Path& program);
/// The program that a shim was copied from, while that exists. Any other program is itself.
Path program_behind_shim(const Path& program);

}  // namespace cudapick::windows
