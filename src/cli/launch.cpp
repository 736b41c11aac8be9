#include "cli/launch.hpp"

#include <cerrno>

#include "builds/build_system.hpp"
#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "os/interrupts.hpp"
#include "os/system.hpp"

namespace cudapick::cli {

void announce(Console& console, const Answer& answer) {
  console.report(answer.findings);
  if (answer.toolchain) console.say(console.paint(Stream::errors, Style::good, found_line(*answer.toolchain)));
}

std::optional<ProcessResult> run_build_tool(Session& session, const BuildTool& tool) {
  if (const BuildSystem* system = build_system_named(tool.program)) return system->stand_in(session, tool);
  return std::nullopt;
}

int exit_status_of(const ProcessResult& result, const std::string& program, Console& console) {
  if (result.ending == Ending::signalled) die_by_signal(result.status);
  if (result.ending != Ending::not_started) return result.status;
  // A shell's statuses for the same faults.
  const bool is_missing = result.errors.empty() || result.status == ENOENT;
  const char* const shell_form = k_on_windows ? "cmd /c \"...\"" : "sh -c '...'";
  console.report({{code::command_not_found, Severity::error,
                   formatted("cannot run `{}`: {}", program, is_missing ? "there is no such program" : result.errors),
                   contains(program, " ") ? formatted("for a shell command, write `cudapick run -- {}`", shell_form)
                                          : "check its name and PATH"}});
  return is_missing ? 127 : 126;
}

}  // namespace cudapick::cli
