#include "os/process.hpp"

#include "os/interrupts.hpp"
#include "os/posix/captured_process.hpp"
#include "os/system.hpp"
#include "os/windows/process.hpp"
#include "preload/names.hpp"
#include "util/debug.hpp"
#include "util/pattern.hpp"

namespace cudapick {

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
    result = run_in_own_group(command);
  }
  throw_if_interrupted();
  debug("`{}` {} after {} ms", joined(command.arguments, " "), result.how_it_ended(),
        (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  return result;
}

Strings environment_block(const Environment& environment) {
  Strings block = mapped(environment, [](const auto& variable) { return variable.first + "=" + variable.second; });
  // An enclosing `run` would give its watcher back, and take cudapick's own probes and trials for the build.
  if (std::getenv(k_watch_variable) != nullptr && !environment.contains(k_watch_variable))
    block.push_back(std::string(k_watch_variable) + "=");
  return block;
}

std::vector<char*> c_strings(const Strings& texts) {
  auto pointers = mapped(texts, [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace cudapick
