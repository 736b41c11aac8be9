#pragma once

#include "cudapick/toolchain.hpp"
#include "os/system.hpp"
#include "util/text.hpp"

namespace cudapick::cli {

enum class Style { bold, dim, good, warning, error, note };

/// Standard output carries only the answer. Everything else goes to standard error.
class Console {
 public:
  /// `color` is `always`, `never` or anything else for "on a terminal".
  void configure(const std::string& color, bool quiet);

  /// Text from a machine, a log or a snapshot cannot steer the terminal through these.
  [[nodiscard]] std::string paint(Stream stream, Style style, std::string_view text) const;
  [[nodiscard]] static std::string printable(std::string_view text);

  /// Prints exactly this, and throws when it cannot be written.
  void answer(std::string_view text);
  /// A line for people, unless they asked for quiet.
  void say(std::string_view line);
  /// A line on a terminal that the next output replaces.
  void progress(const std::string& text);
  void end_progress();

  [[nodiscard]] std::string describe(const Finding& finding, Stream stream) const;
  /// Errors come last, where the eye lands.
  void report(const std::vector<Finding>& findings);

 private:
  bool m_color_output = false;
  bool m_color_errors = false;
  bool m_quiet = false;
  bool m_shows_progress = false;
  bool m_progress_is_up = false;
};

}  // namespace cudapick::cli
