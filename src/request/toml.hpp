#pragma once

// toml++ asserts some things that are false of a malformed file, such as `[=`, and then reports the file as it should.
// With NDEBUG it would let the optimiser assume them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <charconv>

#include "util/pattern.hpp"

// toml++, and what keeps bad input from it.
namespace cudapick {

/// toml++ has undefined behaviour on many letters outside ASCII, so it is given them as `%C3%A9`. A comment may then
/// also be in any encoding.
inline std::string in_ascii(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    result += byte < 0x80 && byte != '%' ? std::string(1, static_cast<char>(byte)) : formatted("%{:02X}", byte);
  }
  return result;
}

inline std::string from_ascii(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at];
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16);
      at += 2;
    }
    result += static_cast<char>(byte);
  }
  return result;
}

/// toml++ limits the nesting of values, but recurses without limit on a key's parts.
inline bool has_overlong_key(std::string_view text) {
  return std::ranges::count(text, '.') > 256 &&
         Pattern(R"((?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){32})").found_in(text);
}

}  // namespace cudapick
