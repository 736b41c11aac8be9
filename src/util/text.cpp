#include "util/text.hpp"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>

#include "util/pattern.hpp"

namespace cudapick {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t substitution = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({substitution, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string formatted_from(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view k_space = " \t\r\n";
  const size_t first = text.find_first_not_of(k_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(k_space) - first + 1);
}

std::string cleaned(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trimmed(text);
  while (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.find(text[0], 1) == text.size() - 1) {
    text = trimmed(text.substr(1, text.size() - 2));
  }
  return std::string(text);
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string uppercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<int> parse_number(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || text[0] == '-') return std::nullopt;
  return number;
}

Strings split(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

Strings split_exactly(std::string_view text, char separator) {
  Strings pieces(1);
  for (const char letter : text) {
    if (letter == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

Strings lines_of(std::string_view text) { return split(text, "\r\n"); }

Strings shell_words(std::string_view text) {
  Strings words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = letter == '\\' && i + 1 < text.size() &&
                         (quote == 0 || (quote == '"' && contains("\"\\$`", text.substr(i + 1, 1))));
    if (escapes) {
      words.back() += text[++i];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::string joined(const Strings& pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string listed(const Strings& pieces, std::string_view conjunction) {
  if (pieces.size() < 2) return joined(pieces, "");
  return formatted("{} {} {}", joined({pieces.begin(), pieces.end() - 1}, ", "), conjunction, pieces.back());
}

std::string remedy_for_slip(std::string_view typed, const Strings& choices, const std::string& otherwise) {
  const auto distance = [word = lowercase(typed)](const std::string& choice) { return edit_distance(word, choice); };
  const auto best = std::ranges::min_element(choices, {}, distance);
  if (best != choices.end() && distance(*best) <= std::max<size_t>(2, best->size() / 3))
    return formatted("did you mean `{}`?", *best);
  return otherwise.empty() ? "choose from " + listed(choices, "and") : otherwise;
}

Strings aligned(const std::vector<Strings>& rows) {
  std::vector<size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  return mapped(rows, [&](const Strings& row) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) line += formatted("{:{}}  ", row[i], widths[i]);
    return line.erase(line.find_last_not_of(' ') + 1);
  });
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

Strings texts_of(const std::vector<Path>& paths) {
  return mapped(paths, [](const Path& path) { return path.string(); });
}

std::string without_comments(std::string source) {
  static const Pattern k_comment(R"((?s)/\*.*?\*/|//[^\n]*)");
  return k_comment.replace_all(std::move(source), "");
}

}  // namespace cudapick
