#pragma once

#include <array>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cudapick/types.hpp"

namespace cudapick {

enum class Severity { note, warning, error };

/// What kind of thing a finding reports, such as `gcc-too-new`. It reads, prints and compares as that text.
class Code {
 public:
  constexpr Code() = default;
  /// Underscores stand for dashes, so that an identifier can give the name.
  constexpr explicit Code(std::string_view name) {
    for (size_t index = 0; index < name.size() && index + 1 < m_name.size(); ++index)
      m_name[index] = name[index] == '_' ? '-' : name[index];
  }

  [[nodiscard]] constexpr std::string_view name() const { return m_name.data(); }
  [[nodiscard]] constexpr bool empty() const { return m_name[0] == '\0'; }
  operator std::string() const { return std::string(name()); }

  bool operator==(const Code& other) const { return name() == other.name(); }
  bool operator<(const Code& other) const { return name() < other.name(); }
  bool operator==(std::string_view text) const { return name() == text; }

 private:
  std::array<char, 40> m_name{};
};

std::ostream& operator<<(std::ostream& stream, const Code& code);

/// Something that the user should know. The code is stable; the texts are for people.
struct Finding {
  Code code;
  Severity severity = Severity::error;
  std::string message;
  std::string remedy;
  std::vector<std::string> details;
  /// The root of the toolkit that it is about, where it could be any of several.
  Path toolkit;
  /// The remedy is to run `cudapick install`, and nothing else.
  bool asks_for_install = false;
};

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, internal_error = 3 };

/// Thrown when a question cannot be answered. "No toolchain works" is an answer, and is returned.
class Error : public std::runtime_error {
 public:
  explicit Error(Finding finding, ExitStatus status = ExitStatus::failed);

  static Error bad_input(std::string message, std::string remedy);
  static Error cannot_write(std::string message, std::string remedy);
  static Error cannot_load(std::string message);
  /// A lack of time, memory or disk, which says nothing about the toolchain.
  static Error shortage(std::string message, std::string remedy);

  [[nodiscard]] const Finding& finding() const { return m_finding; }
  [[nodiscard]] ExitStatus status() const { return m_status; }

 private:
  Finding m_finding;
  ExitStatus m_status;
};

}  // namespace cudapick
