#include "os/replace_process.hpp"

#include <uv.h>

#include <cerrno>
#include <cstring>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace cudapick {

int process_number() { return static_cast<int>(uv_os_getpid()); }

ProcessResult replace_process(const Command& command) {
#ifdef _WIN32
  return run_attached(command);
#else
  const Strings variables = environment_block(command.environment);
  execve(command.arguments[0].c_str(), c_strings(command.arguments).data(), c_strings(variables).data());
  return {Ending::not_started, errno, "", std::strerror(errno)};
#endif
}

}  // namespace cudapick
