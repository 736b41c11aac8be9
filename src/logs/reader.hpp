#pragma once

#include <memory>

#include "logs/report.hpp"

namespace cudapick {

/// Reads a log of any length in constant memory, and looks at nothing else. The pieces may be cut anywhere.
class LogReader {
 public:
  LogReader();
  ~LogReader();
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;

  /// UTF-8, or UTF-16 after a BOM.
  void feed(std::string_view bytes);
  /// Call it once, after the last piece.
  LogReport finish();

 private:
  struct State;
  std::unique_ptr<State> m_state;
};

LogReport read_log_text(std::string_view text);

}  // namespace cudapick
