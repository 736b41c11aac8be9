#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cudapick/finding.hpp"
#include "cudapick/types.hpp"
#include "cudapick/version.hpp"

template <>
struct fmt::formatter<cudapick::Path> : formatter<string_view> {
  auto format(const cudapick::Path& path, format_context& context) const {
    return std::ranges::copy(path.string(), context.out()).out;
  }
};

template <>
struct fmt::formatter<cudapick::Code> : formatter<string_view> {
  auto format(const cudapick::Code& code, format_context& context) const {
    return std::ranges::copy(code.name(), context.out()).out;
  }
};

template <>
struct fmt::formatter<cudapick::Version> : formatter<string_view> {
  auto format(const cudapick::Version& version, format_context& context) const {
    return std::ranges::copy(version.text(), context.out()).out;
  }
};

namespace cudapick {

using Strings = std::vector<std::string>;

std::string formatted_from(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with fmt's machinery compiled once instead of in every file.
template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return formatted_from(pattern, fmt::make_format_args(arguments...));
}

std::string_view trimmed(std::string_view text);
/// Without the stray spaces, quotes, line ends and BOM that a typed or saved value picks up.
std::string cleaned(std::string_view text);
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::optional<int> parse_number(std::string_view text);

/// The non-empty pieces between any of the separators.
Strings split(std::string_view text, std::string_view separators);
/// All pieces, so that joining them gives the text again.
Strings split_exactly(std::string_view text, char separator);
Strings lines_of(std::string_view text);
/// C or C++ source without its comments.
std::string without_comments(std::string source);
/// Splits as a POSIX shell would, without expanding anything.
Strings shell_words(std::string_view text);
std::string joined(const Strings& pieces, std::string_view separator);
/// `a, b or c`
std::string listed(const Strings& pieces, std::string_view conjunction);
/// Asks whether the choice that `typed` is a slip for was meant. If none is near: `otherwise`, or all the choices.
std::string remedy_for_slip(std::string_view typed, const Strings& choices, const std::string& otherwise = "");
/// Rows of cells as lines, with the columns lined up.
Strings aligned(const std::vector<Strings>& rows);
/// 32 hexadecimal digits.
std::string digest(std::string_view bytes);

inline bool contains(std::string_view text, std::string_view piece) { return text.find(piece) != std::string::npos; }

template <class Range, class Value>
bool has(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <class Value>
void add_once(std::vector<Value>& values, const std::type_identity_t<Value>& value) {
  if (!has(values, value)) values.push_back(value);
}

template <class Value>
void append(std::vector<Value>& values, const std::type_identity_t<std::vector<Value>>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

template <class Range, class Predicate>
auto filtered(const Range& range, Predicate is_kept) {
  std::vector<std::decay_t<decltype(*std::begin(range))>> kept;
  for (const auto& item : range) {
    if (std::invoke(is_kept, item)) kept.push_back(item);
  }
  return kept;
}

template <class Value>
std::vector<const Value*> pointers_to(const std::vector<Value>& values) {
  std::vector<const Value*> pointers;
  for (const Value& value : values) pointers.push_back(&value);
  return pointers;
}

template <class Range, class Function>
auto mapped(const Range& range, Function function) {
  std::vector<std::decay_t<std::invoke_result_t<Function, decltype(*std::begin(range))>>> results;
  for (const auto& item : range) results.push_back(std::invoke(function, item));
  return results;
}

Strings texts_of(const std::vector<Path>& paths);

}  // namespace cudapick
