#include "os/process.hpp"

#include <uv.h>

#include <array>
#include <csignal>

#include "os/interrupts.hpp"
#include "os/system.hpp"
#include "os/windows/process.hpp"
#include "util/debug.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

constexpr uint64_t k_tick_ms = 50;

/// One child with its pipes, on an event loop of its own.
class CapturedChild {
 public:
  explicit CapturedChild(const Command& command) : m_command(command) {
    if (const int error = uv_loop_init(&m_loop); error != 0) throw std::runtime_error(uv_strerror(error));
    m_loop.data = this;
    uv_timer_init(&m_loop, &m_timer);
    for (uv_pipe_t& pipe : m_pipes) uv_pipe_init(&m_loop, &pipe, 0);
  }
  ~CapturedChild() {
    close_all();
    uv_run(&m_loop, UV_RUN_DEFAULT);
    uv_loop_close(&m_loop);
  }
  CapturedChild(const CapturedChild&) = delete;
  CapturedChild& operator=(const CapturedChild&) = delete;

  ProcessResult run() {
    if (const int error = spawn(); error != 0) return {Ending::not_started, 0, "", uv_strerror(error)};
    m_result.ending = Ending::exited;
    m_deadline = uv_now(&m_loop) + static_cast<uint64_t>(m_command.time_limit.count());
    for (uv_pipe_t& pipe : m_pipes) uv_read_start(stream(pipe), lend_buffer, on_read);
    uv_timer_start(&m_timer, on_tick, k_tick_ms, k_tick_ms);
    uv_run(&m_loop, UV_RUN_DEFAULT);
    return std::move(m_result);
  }

 private:
  static CapturedChild& of(const uv_loop_t* loop) { return *static_cast<CapturedChild*>(loop->data); }
  static uv_stream_t* stream(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

  int spawn() {
    const Strings variables = environment_block(m_command.environment);
    std::vector<char*> arguments = c_strings(m_command.arguments);
    std::vector<char*> environment = c_strings(variables);
    const std::string folder = m_command.folder.string();
    std::array<uv_stdio_container_t, 3> streams{};
    for (size_t i = 0; i < m_pipes.size(); ++i) {
      streams[i + 1].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE);
      streams[i + 1].data.stream = stream(m_pipes[i]);
    }
    uv_process_options_t options{};
    options.exit_cb = on_exit;
    options.file = arguments[0];
    options.args = arguments.data();
    options.env = environment.data();
    options.cwd = folder.empty() ? nullptr : folder.c_str();
    options.flags = UV_PROCESS_DETACHED;  // A process group of its own, to be killed as one.
    options.stdio_count = static_cast<int>(streams.size());
    options.stdio = streams.data();
    return uv_spawn(&m_loop, &m_process, &options);
  }

  void kill_group() const { uv_kill(-m_process.pid, SIGKILL); }

  void stop(Ending ending) {
    if (m_result.ending == Ending::exited) m_result.ending = ending;
    kill_group();
  }

  void close_all() {
    const auto close = [](uv_handle_t* handle, void*) {
      if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
    };
    uv_walk(&m_loop, close, nullptr);
  }

  static void lend_buffer(uv_handle_t* handle, size_t /*suggested*/, uv_buf_t* buffer) {
    std::string& space = of(handle->loop).m_buffer;
    *buffer = uv_buf_init(space.data(), static_cast<unsigned>(space.size()));
  }

  static void on_read(uv_stream_t* source, ssize_t count, const uv_buf_t* buffer) {
    CapturedChild& self = of(source->loop);
    std::string& text = source == stream(self.m_pipes[0]) ? self.m_result.output : self.m_result.errors;
    if (count < 0) {
      uv_read_stop(source);
      if (--self.m_open_pipes == 0 && self.m_exited) self.close_all();
    } else if (text.size() > self.m_command.output_limit) {
      self.stop(Ending::flooded);
    } else {
      text.append(buffer->base, static_cast<size_t>(count));
    }
  }

  static void on_exit(uv_process_t* process, int64_t status, int signal) {
    CapturedChild& self = of(process->loop);
    self.m_exited = true;
    self.m_result.status = signal != 0 ? signal : static_cast<int>(status);
    self.stop(signal != 0 ? Ending::signalled : Ending::exited);
    // A daemon that it started, as sccache does, may hold the pipes for ever.
    self.m_deadline = uv_now(process->loop) + 4 * k_tick_ms;
    if (self.m_open_pipes == 0) self.close_all();
  }

  static void on_tick(uv_timer_t* timer) {
    CapturedChild& self = of(timer->loop);
    if (uv_now(timer->loop) < self.m_deadline && !was_interrupted()) return;
    // A child stuck on a dead file server cannot even be killed, so it is waited for only briefly.
    if (self.m_exited || self.m_result.ending == Ending::timed_out) return self.close_all();
    self.stop(Ending::timed_out);
    self.m_deadline = uv_now(timer->loop) + 20 * k_tick_ms;
  }

  const Command& m_command;
  uv_loop_t m_loop{};
  uv_process_t m_process{};
  uv_timer_t m_timer{};
  std::array<uv_pipe_t, 2> m_pipes{};
  std::string m_buffer = std::string(65536, '\0');
  int m_open_pipes = 2;
  bool m_exited = false;
  uint64_t m_deadline = 0;
  ProcessResult m_result;
};

}  // namespace

std::string ProcessResult::how_it_ended() const {
  switch (ending) {
    case Ending::exited: return formatted("exited with status {}", status);
    case Ending::signalled: return formatted("was killed by signal {}", status);
    case Ending::timed_out: return "did not answer in time";
    case Ending::flooded: return "printed without end";
    default: return formatted("could not be started: {}", errors);
  }
}

std::string ProcessResult::shortage() const {
  if (succeeded()) return "";
  constexpr int k_kill = 9;
  const bool was_killed = status == (ending == Ending::signalled ? k_kill : 128 + k_kill);
  if (ending == Ending::timed_out || was_killed) return "it " + how_it_ended();
  static const Pattern k_shortage(
      "(?i)(No space left on device|Disk quota exceeded|File size limit exceeded|Cannot allocate memory|"
      "not enough memory|out of memory|memory exhausted|bad_alloc|Memory allocation failure|failed to map segment|"
      "Resource temporarily unavailable|Cannot fork|Too many open files|Killed signal|died due to signal (?:9|15)|"
      "Stale file handle|Input/output error)");
  return k_shortage.first_group(errors + output);
}

ProcessResult run_captured(const Command& command) {
  const InterruptDelay delay;
  throw_if_interrupted();
  const auto start = std::chrono::steady_clock::now();
  ProcessResult result;
  if constexpr (k_on_windows) {
    result = windows::run_in_job(command);
  } else {
    result = CapturedChild(command).run();
  }
  throw_if_interrupted();
  debug("`{}` {} after {} ms", joined(command.arguments, " "), result.how_it_ended(),
        (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  return result;
}

Strings environment_block(const Environment& environment) {
  return mapped(environment, [](const auto& variable) { return variable.first + "=" + variable.second; });
}

std::vector<char*> c_strings(const Strings& texts) {
  auto pointers = mapped(texts, [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace cudapick
