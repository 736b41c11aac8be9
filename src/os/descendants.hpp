#pragma once

#include <memory>

#include "util/text.hpp"

namespace cudapick {

/// Notes in which folders this process's descendants of certain names work, by looking now and then from another
/// thread, with about half a percent of one core. What runs under another cudapick command is left to that.
/// It needs /proc, so it is not on Windows.
class DescendantWatch {
 public:
  explicit DescendantWatch(Strings names);
  ~DescendantWatch();
  DescendantWatch(const DescendantWatch&) = delete;
  DescendantWatch& operator=(const DescendantWatch&) = delete;

  std::vector<Path> stop();

 private:
  struct State;
  std::unique_ptr<State> m_state;
};

}  // namespace cudapick
