#include "builds/cmake/arguments.hpp"
#include "catalog/findings.hpp"
#include "catalog/titles.hpp"
#include "cli/command.hpp"
#include "cli/launch.hpp"
#include "os/programs.hpp"
#include "preload/names.hpp"
#include "watch/watched_build.hpp"

namespace cudapick::cli {
namespace {

/// A path as it is, or the first program of that name on PATH that is not a shim.
Path real_tool(Machine& machine, const std::string& name) {
  // On Windows the only CMake may be the one that Visual Studio's variables brought.
  const Environment environment = k_on_windows ? process_environment() : machine.environment();
  return program_for_command(name, value_of(environment, "PATH"), is_shim);
}

int stand_in(Invocation& invocation) {
  Console& console = invocation.console;
  const std::string& name = invocation.operands[0];
  Session session = invocation.session(Inheritance::whole);
  const Strings arguments(invocation.operands.begin() + 1, invocation.operands.end());
  const Path program = real_tool(session.machine(), name);
  if (program.empty()) return exit_status_of({}, name, console);

  std::optional<Toolchain> toolchain;
  // The user has seen the enclosing answer, so only a different one is announced.
  const auto report = [&](const Answer& answer) {
    toolchain = answer.toolchain;
    const Answer enclosing = answer.toolchain ? session.pick() : Answer{};
    const auto is_new = [&](const Finding& finding) {
      return !has(mapped(enclosing.findings, &Finding::message), finding.message);
    };
    Answer news{answer.toolchain};
    std::ranges::copy_if(answer.findings, std::back_inserter(news.findings), is_new);
    if (answer.toolchain && enclosing.toolchain && found_line(*answer.toolchain) == found_line(*enclosing.toolchain))
      news.toolchain.reset();
    announce(console, news);
  };
  std::vector<Finding> errors;
  const auto start = [&](Command command) {
    command.environment[k_stood_in_variable] = "1";
    WatchedBuild build = run_watched(session, toolchain.value(), command);
    if (build.tally && !pass_on(*build.tally)) console.report(findings_of(build.tally->notes));
    errors = errors_among(build.findings);
    return build.result;
  };
  const auto start_with = [&](Environment environment) {
    Command command{{program.string()}, std::move(environment)};
    append(command.arguments, arguments);
    // A wrapper, such as pyenv's, would find this shim again.
    if (read_file(program, 2) == "#!") command.environment["PATH"] = without_shims(command.environment["PATH"]);
    return run_attached(command);
  };
  const auto start_alone = [&] { return start_with(session.machine().environment()); };
  if (const auto result = run_build_tool(session, {program, arguments, report, start, start_alone})) {
    console.report(errors);
    return errors.empty() || !result->succeeded() ? exit_status_of(*result, name, console) : 1;
  }
  Environment environment = process_environment();
  // The watcher would send it here again. A workflow's steps are to be sent.
  if (parse_cmake_arguments(arguments).job != CMakeArguments::Job::other) environment[k_stood_in_variable] = "1";
  return exit_status_of(start_with(std::move(environment)), name, console);
}

const Registration k_shim(
    {.name = "__shim", .operands = "TOOL ARGUMENTS...", .fewest_operands = 1, .runs_a_command = true, .run = stand_in});

}  // namespace
}  // namespace cudapick::cli
