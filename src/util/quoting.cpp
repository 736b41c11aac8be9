#include "util/quoting.hpp"

#include <cctype>

namespace cudapick {

bool is_plain_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return letter >= 0x80 || std::isalnum(letter) != 0 || has(std::string_view("/._+-@="), letter);
  });
}

std::string sh_quoted(std::string_view text) {
  return is_plain_word(replaced(replaced(text, ":", ""), ",", "")) ? std::string(text)
                                                                   : "'" + replaced(text, "'", R"('\'')") + "'";
}

std::string sh_command(const Strings& words) { return joined(mapped(words, sh_quoted), " "); }

std::string cmake_quoted(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '\\' || letter == '"' || letter == '$') result += '\\';
    result += letter;
  }
  return result + '"';
}

std::string meson_quoted(std::string_view text) {
  const bool ends_string = contains(text, "'''") || text.ends_with('\'');
  const std::string odd = named_character(text, ends_string ? "'" : "\r\n");
  if (odd.empty()) return formatted("{0}{1}{0}", contains(text, "'") ? "'''" : "'", text);
  throw Error::bad_input(formatted("Meson's machine files cannot carry {}, which {} holds", odd, text),
                         "name it through a link in a folder with a plain name");
}

std::string named_character(std::string_view text, std::string_view characters) {
  const size_t at = text.find_first_of(characters);
  if (at == std::string_view::npos) return "";
  return text[at] == '\n' || text[at] == '\r' ? "a line break" : formatted("`{}`", text[at]);
}

}  // namespace cudapick
