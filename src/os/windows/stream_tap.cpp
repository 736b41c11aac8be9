#include "os/stream_tap.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <atomic>
#include <thread>

namespace cudapick {
namespace {

constexpr unsigned k_pipe_size = 1 << 16;

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

}  // namespace

struct StreamTap::State {
  Listener listen;
  std::array<int, 2> real{};
  std::array<int, 2> tapped{};
  std::atomic<bool> is_over = false;
  std::string piece = std::string(k_pipe_size, '\0');
  std::thread thread;

  bool pass_on(size_t index) {
    DWORD count = 0;
    const HANDLE pipe = handle_of(tapped.at(index));
    if (!PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) || count == 0 ||
        !ReadFile(pipe, piece.data(), k_pipe_size, &count, nullptr)) {
      return false;
    }
    DWORD written = 0;
    WriteFile(handle_of(real.at(index)), piece.data(), count, &written, nullptr);
    listen(index == 0 ? Stream::output : Stream::errors, {piece.data(), count});
    return true;
  }

  /// Anonymous pipes cannot be waited for.
  void relay() {
    for (bool is_last = false; !is_last;) {
      is_last = is_over;
      const bool had_output = pass_on(0);
      if (!pass_on(1) && !had_output && !is_last) Sleep(5);
    }
  }
};

StreamTap::StreamTap(Listener listen) : m_state(std::make_unique<State>()) {
  m_state->listen = std::move(listen);
  for (const int index : {0, 1}) {
    std::array<int, 2> ends{};
    if (_pipe(ends.data(), k_pipe_size, _O_BINARY | _O_NOINHERIT) != 0)
      throw std::system_error(errno, std::generic_category(), "pipe");
    m_state->real.at(index) = _dup(index + 1);
    m_state->tapped.at(index) = ends[0];
    // In a console program this sets the standard handle too.
    _dup2(ends[1], index + 1);
    _close(ends[1]);
  }
  m_state->thread = std::thread([state = m_state.get()] { state->relay(); });
}

StreamTap::~StreamTap() {
  for (const int index : {0, 1}) _dup2(m_state->real[index], index + 1);
  m_state->is_over = true;
  m_state->thread.join();
  for (const int descriptor : {m_state->real[0], m_state->real[1], m_state->tapped[0], m_state->tapped[1]})
    _close(descriptor);
}

}  // namespace cudapick
