#include "util/pattern.hpp"

#include <re2/re2.h>

namespace cudapick {
namespace {

/// Abseil may be built with a string_view of its own, as Debian's is.
re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

RE2::Options options() {
  RE2::Options chosen(RE2::Latin1);
  // It would tell the user when it turns to a slower way of matching.
  chosen.set_log_errors(false);
  return chosen;
}

}  // namespace

Pattern::Pattern(std::string_view expression)
    : m_expression(std::make_shared<const RE2>(std::string(expression), options())) {
  if (!m_expression->ok()) throw std::logic_error(formatted("bad pattern {}: {}", expression, m_expression->error()));
}

std::string Pattern::escaped(std::string_view text) { return RE2::QuoteMeta(piece(text)); }

bool Pattern::matches(std::string_view whole) const { return RE2::FullMatch(piece(whole), *m_expression); }

bool Pattern::found_in(std::string_view text) const { return RE2::PartialMatch(piece(text), *m_expression); }

std::optional<Strings> Pattern::groups(std::string_view text, size_t& position, bool whole) const {
  if (text.empty()) text = "";
  std::vector<re2::StringPiece> pieces(m_expression->NumberOfCapturingGroups() + 1);
  const auto anchor = whole ? RE2::ANCHOR_BOTH : RE2::UNANCHORED;
  if (position > text.size() || !m_expression->Match(piece(text), position, text.size(), anchor, pieces.data(),
                                                     static_cast<int>(pieces.size()))) {
    return std::nullopt;
  }
  position = static_cast<size_t>(pieces[0].data() - text.data()) + std::max<size_t>(pieces[0].size(), 1);
  return Strings(pieces.begin() + 1, pieces.end());
}

std::optional<Strings> Pattern::match(std::string_view whole) const {
  size_t position = 0;
  return groups(whole, position, true);
}

std::optional<Strings> Pattern::find(std::string_view text) const {
  size_t position = 0;
  return groups(text, position, false);
}

std::vector<Strings> Pattern::find_all(std::string_view text) const {
  std::vector<Strings> all;
  size_t position = 0;
  while (auto found = groups(text, position, false)) all.push_back(std::move(*found));
  return all;
}

std::string Pattern::first_group(std::string_view text) const {
  const auto found = find(text);
  return found ? found->front() : "";
}

std::string Pattern::replace_all(std::string text, std::string_view replacement) const {
  RE2::GlobalReplace(&text, *m_expression, piece(replacement));
  return text;
}

}  // namespace cudapick
