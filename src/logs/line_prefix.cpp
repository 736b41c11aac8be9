#include "logs/line_prefix.hpp"

#include <algorithm>
#include <array>

// Written out by hand because it runs on every line: a regular expression here would halve the reader's speed.
namespace cudapick {
namespace {

using namespace std::string_view_literals;

constexpr size_t k_longest_label = 72;

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

class Letters {
 public:
  constexpr explicit Letters(std::string_view letters) {
    for (const char letter : letters) m_holds[static_cast<unsigned char>(letter)] = true;
  }

  /// Where the run of these letters that starts at `from` ends.
  [[nodiscard]] size_t end_of_run(std::string_view text, size_t from = 0) const {
    while (from < text.size() && m_holds[static_cast<unsigned char>(text[from])]) ++from;
    return from;
  }

 private:
  std::array<bool, 256> m_holds{};
};

constexpr Letters k_margin(" \t>|");
constexpr Letters k_escape_parameters("0123456789;?");
constexpr Letters k_clock("0123456789-:.,+TZ");
constexpr Letters k_name("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+@");

char at(std::string_view text, size_t index) { return index < text.size() ? text[index] : '\n'; }

/// `2026-01-02T03:04:05.6Z`, `12:00:01`, Docker's `#8 12.34`, MSBuild's `3>`.
size_t stamp_length(std::string_view text) {
  const size_t start = text[0] == '#' ? 1 : 0;
  if (!is_digit(at(text, start))) return 0;
  size_t end = k_clock.end_of_run(text, start);
  const std::string_view stamp = text.substr(0, end);
  if (at(text, end) == 's' && at(text, end + 1) == ' ') ++end;
  if (at(text, end) == '>') return end;
  if (at(text, end) != ' ' && at(text, end) != '\t') return 0;
  if (start == 0) return stamp.size() >= 5 && is_digit(stamp[stamp.size() - 2]) ? end : 0;
  const size_t seconds_end = k_clock.end_of_run(text, end + 1);
  return at(text, seconds_end) == ' ' ? seconds_end : end;
}

/// `[build]`, `[rank0]:`, `[2026-01-02 03:04:05]`, `(worker pid=12)`.
size_t bracket_length(std::string_view text) {
  const std::string_view head = text.substr(0, k_longest_label);
  const size_t close = head.find(text[0] == '[' ? ']' : ')');
  if (close == std::string_view::npos) return 0;
  const std::string_view inside = head.substr(0, close);
  if (inside.find('\n') != std::string_view::npos) return 0;
  if (text[0] == '(' && inside.find("pid=") == std::string_view::npos) return 0;
  return close + (at(text, close + 1) == ':' ? 2 : 1);
}

/// A tool's own word, Compose's `web-1  |`, Nix's `name>`, Cargo's `name@1.2.3:`.
size_t label_length(std::string_view text) {
  const size_t end = k_name.end_of_run(text.substr(0, k_longest_label));
  if (end == 0) return 0;
  const std::string_view word = text.substr(0, end);
  const char next = at(text, end);
  if (next == '>' && at(text, end + 1) == ' ') return end;
  if (next == ':') {
    if (text.starts_with("cargo:warning=")) return "cargo:warning="sv.size();
    constexpr std::array k_labels = {"warning"sv, "remote"sv, "INFO"sv, "DEBUG"sv, "stderr"sv, "stdout"sv};
    const bool is_label =
        std::ranges::find(k_labels, word) != k_labels.end() || word.find('@') != std::string_view::npos;
    return is_label ? end + 1 : 0;
  }
  if (next != ' ') return 0;
  if (word == "DEBUG" || word == "INFO") return end;
  for (const std::string_view label : {"npm ERR!"sv, "npm error"sv, "gyp ERR!"sv}) {
    if (text.starts_with(label)) return label.size();
  }
  if (text.starts_with("Step #")) return k_clock.end_of_run(text, "Step #"sv.size());
  size_t bar = end;
  while (bar < k_longest_label && at(text, bar) == ' ') ++bar;
  return at(text, bar) == '|' && at(text, bar + 1) == ' ' ? bar : 0;
}

size_t piece_length(std::string_view text) {
  if (text[0] == '\033') return escape_length(text);
  if (text[0] == '[') {
    const size_t escape = escape_length(text);
    return escape > 0 ? escape : bracket_length(text);
  }
  if (text[0] == '(') return bracket_length(text);
  if (text[0] == '#' || is_digit(text[0])) return text.starts_with("##[") ? 2 : stamp_length(text);
  // A BOM, and the frames that pip and uv draw.
  if (text.starts_with("\xEF\xBB\xBF") || text.starts_with("\xE2\x94") || text.starts_with("\xE2\x95"))
    return std::min<size_t>(3, text.size());
  return label_length(text);
}

}  // namespace

size_t escape_length(std::string_view text) {
  size_t start = 0;
  if (text[0] != '[') {
    if (text[0] != '\033' && text[0] != '^' && text[0] != '\\') return 0;
    for (const std::string_view spelling : {"\033"sv, "^["sv, "\\033"sv, "\\x1b"sv, "\\u001b"sv}) {
      if (text.starts_with(spelling)) start = spelling.size();
    }
    // A link's address is not shown.
    if (start == 1 && at(text, 1) == ']') {
      const size_t end = text.substr(0, 512).find_first_of("\a\\\n");
      return end == std::string_view::npos || text[end] == '\n' ? 0 : end + 1;
    }
    if (start == 1 && text.substr(1).starts_with("(B")) return 3;
    if (start == 0 || at(text, start) != '[') return 0;
  }
  const size_t end = k_escape_parameters.end_of_run(text, start + 1);
  const char last = at(text, end);
  if (start > 0) return last >= '@' && last <= '~' ? end + 1 : 0;
  const bool is_colour = last == 'm' && (end > 1 || at(text, end + 1) < 'a' || at(text, end + 1) > 'z');
  return is_colour || last == 'K' ? end + 1 : 0;
}

size_t prefix_length(std::string_view line) {
  size_t length = k_margin.end_of_run(line);
  while (length < line.size()) {
    const size_t piece = piece_length(line.substr(length));
    if (piece == 0) break;
    length = k_margin.end_of_run(line, length + piece);
  }
  return length;
}

}  // namespace cudapick
