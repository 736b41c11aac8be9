#include "logs/squeeze.hpp"

#include <array>

#include "logs/line_prefix.hpp"

namespace cudapick {
namespace {

constexpr char k_dropped = 0;
constexpr char k_special = 1;

constexpr std::array<char, 256> k_squeezed = [] {
  std::array<char, 256> table{};
  for (int letter = '!'; letter < '~'; ++letter)
    table[letter] = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
  for (const unsigned char letter : std::string_view("\"'`*")) table[letter] = k_dropped;
  for (const unsigned char letter : std::string_view("\n\r\033[^\\&\xEF")) table[letter] = k_special;
  // The first bytes of Greek, Cyrillic, Japanese, Chinese and Korean letters.
  for (int letter = 0xCE; letter <= 0xD1; ++letter) table[letter] = '~';
  for (int letter = 0xE3; letter <= 0xED; ++letter) table[letter] = '~';
  return table;
}();

struct Step {
  size_t length = 1;
  char letter = k_dropped;
};

/// Also undoes the quoting of logs that were printed as JSON, as Python's bytes or as HTML.
Step special_step(std::string_view text) {
  const char first = text[0];
  if (first == '\n' || first == '\r') return {1 + prefix_length(text.substr(1))};
  if (first == '\xEF') return text.starts_with("\xEF\xBC\x9A") ? Step{3, ':'} : Step{};
  if (first == '&') {
    for (const std::string_view quote : {"&quot;", "&#39;", "&#x27;", "&nbsp;"}) {
      if (text.starts_with(quote)) return {quote.size()};
    }
    return {1, '&'};
  }
  if (first != '\\') return {std::max<size_t>(escape_length(text), 1)};
  const char second = text.size() > 1 ? text[1] : ' ';
  if (second == '"' || second == '\'' || second == '\\') return {};
  if (text.size() >= 12 && text.starts_with("\\xe2\\x80")) return {12};
  if (text.size() >= 6 && text.starts_with("\\u201")) return {6};
  if (text.starts_with("\\n ") || text.starts_with("\\r\\n")) return {2};
  const size_t escape = second == '0' || second == 'x' || second == 'u' ? escape_length(text) : 0;
  return escape > 0 ? Step{escape} : Step{1, '/'};
}

/// Calls `put(letter, offset)` for each step, dropped ones too: a branch on them could not be predicted.
template <class Put>
size_t walk(std::string_view text, bool starts_line, Put put) {
  size_t line_feeds = 0;
  const char* const bytes = text.data();
  const char* const table = k_squeezed.data();
  const size_t size = text.size();
  for (size_t offset = starts_line ? prefix_length(text) : 0; offset < size;) {
    const char letter = table[static_cast<unsigned char>(bytes[offset])];
    if (letter != k_special) [[likely]] {
      put(letter, offset++);
      continue;
    }
    line_feeds += bytes[offset] == '\n' ? 1 : 0;
    const Step step = special_step(text.substr(offset));
    put(step.letter, offset);
    offset += step.length;
  }
  return line_feeds;
}

std::string without_escapes(std::string_view line) {
  std::string plain(line);
  char* out = plain.data();
  const char* const table = k_squeezed.data();
  for (const char* in = line.data(), *end = in + line.size(); in < end;) {
    const auto letter = static_cast<unsigned char>(*in);
    const size_t escape = table[letter] == k_special ? escape_length({in, end}) : 0;
    if (escape == 0 && (letter >= ' ' || letter == '\t')) *out++ = *in;
    in += escape > 0 ? escape : 1;
  }
  plain.resize(static_cast<size_t>(out - plain.data()));
  return plain;
}

}  // namespace

size_t squeeze(std::string_view text, bool starts_line, std::string& squeezed) {
  const size_t start = squeezed.size();
  squeezed.resize(start + text.size());
  char* out = squeezed.data() + start;
  const size_t line_feeds = walk(text, starts_line, [&out](char letter, size_t /*offset*/) {
    *out = letter;
    out += letter != k_dropped ? 1 : 0;
  });
  squeezed.resize(static_cast<size_t>(out - squeezed.data()));
  return line_feeds;
}

std::vector<uint32_t> squeezed_origins(std::string_view text, bool starts_line) {
  std::vector<uint32_t> origins(text.size());
  uint32_t* out = origins.data();
  walk(text, starts_line, [&out](char letter, size_t offset) {
    if (letter != k_dropped) *out++ = static_cast<uint32_t>(offset);
  });
  origins.resize(static_cast<size_t>(out - origins.data()));
  return origins;
}

Strings readable_lines(std::string_view text) {
  return mapped(split(text, "\r\n"), [](std::string_view line) {
    return std::string(trimmed(without_escapes(line.substr(prefix_length(line)))));
  });
}

}  // namespace cudapick
