#pragma once

#include "util/text.hpp"

namespace cudapick {

/// Whether every shell, Makefile and flag variable takes this text as one word, unquoted.
bool is_plain_word(std::string_view text);

std::string sh_quoted(std::string_view text);
/// A command line that a POSIX shell splits back into these words.
std::string sh_command(const Strings& words);
std::string cmake_quoted(std::string_view text);
/// For a machine file, which has no escapes. Throws an Error for a text that would need one.
std::string meson_quoted(std::string_view text);

/// Names, for a message, the first of `characters` that the text holds. Empty when it holds none.
std::string named_character(std::string_view text, std::string_view characters);

}  // namespace cudapick
