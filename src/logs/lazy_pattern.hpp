#pragma once

#include <mutex>

#include "util/pattern.hpp"

namespace cudapick {

/// Compiled at its first use, and then kept for all readers. Most logs need few of the rules' expressions.
class LazyPattern {
 public:
  LazyPattern(std::string expression) : m_state(std::make_shared<State>()) {
    m_state->expression = std::move(expression);
  }
  LazyPattern(const char* expression) : LazyPattern(std::string(expression)) {}

  const Pattern* operator->() const {
    std::call_once(m_state->once, [&] { m_state->pattern.emplace(m_state->expression); });
    return m_state->pattern.operator->();
  }

 private:
  struct State {
    std::string expression;
    std::once_flag once;
    std::optional<Pattern> pattern;
  };
  std::shared_ptr<State> m_state;
};

}  // namespace cudapick
