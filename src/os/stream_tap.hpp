#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "os/system.hpp"

namespace cudapick {

/// While one exists, whatever this process and its children write to standard output and error is passed on unchanged
/// and also shown to `listen`, from another thread. Streams that lead to one file share a pipe, and keep their order.
class StreamTap {
 public:
  using Listener = std::function<void(Stream, std::string_view)>;

  explicit StreamTap(Listener listen);
  /// Passes on what has been written so far. A process that was left in the background is not waited for, and goes on
  /// writing.
  ~StreamTap();
  StreamTap(const StreamTap&) = delete;
  StreamTap& operator=(const StreamTap&) = delete;

 private:
  struct State;
  std::unique_ptr<State> m_state;
};

}  // namespace cudapick
