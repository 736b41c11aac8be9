#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "util/text.hpp"

namespace re2 {
class RE2;
}

namespace cudapick {

/// A regular expression over bytes, in RE2's syntax. Matching takes linear time.
class Pattern {
 public:
  explicit Pattern(std::string_view expression);

  static std::string escaped(std::string_view text);

  [[nodiscard]] bool matches(std::string_view whole) const;
  [[nodiscard]] bool found_in(std::string_view text) const;
  /// The groups of a match of the whole text, from index 0.
  [[nodiscard]] std::optional<Strings> match(std::string_view whole) const;
  /// The groups of the first match anywhere in the text.
  [[nodiscard]] std::optional<Strings> find(std::string_view text) const;
  [[nodiscard]] std::vector<Strings> find_all(std::string_view text) const;
  /// The first group of the first match, or nothing.
  [[nodiscard]] std::string first_group(std::string_view text) const;
  /// `\1` in the replacement stands for a group.
  [[nodiscard]] std::string replace_all(std::string text, std::string_view replacement) const;

 private:
  std::optional<Strings> groups(std::string_view text, size_t& position, bool whole) const;

  std::shared_ptr<const re2::RE2> m_expression;
};

}  // namespace cudapick
