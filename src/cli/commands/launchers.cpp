#include "catalog/codes.hpp"
#include "cli/command.hpp"
#include "cli/launch.hpp"
#include "os/programs.hpp"
#include "os/replace_process.hpp"
#include "preload/names.hpp"
#include "steer/architectures.hpp"
#include "steer/host_judge.hpp"
#include "steer/link.hpp"
#include "steer/nvcc.hpp"
#include "watch/watched_build.hpp"

// What views and build folders start. They run in any shell, and pick nothing.
namespace cudapick::cli {
namespace {

Command call_of(const Invocation& invocation) {
  std::error_code is_gone;
  return {{invocation.operands.begin() + 1, invocation.operands.end()},
          process_environment(),
          std::filesystem::current_path(is_gone)};
}

int launch_nvcc(Invocation& invocation) {
  const Steering steering = read_steering(invocation.operands[0]);
  Command call = call_of(invocation);
  Machine machine(call.environment, own_program());
  const auto why_not = [&](const std::string& compiler) {
    Session session = invocation.session(Inheritance::whole);
    return why_not_host(session, steering.launcher, compiler, &steering);
  };
  Tally tally;
  call = steer_nvcc(machine, steering, std::move(call), why_not, tally.notes);
  if (!tally.notes.empty() && !pass_on(tally)) invocation.console.report(findings_of(tally.notes));
  call.environment[k_steered_variable] = std::to_string(process_number());
  return exit_status_of(replace_process(call), call.arguments[0], invocation.console);
}

/// Clang's launcher starts a CUDA compile through this, where the toolchain has architectures.
int launch_clang(Invocation& invocation) {
  Command call = call_of(invocation);
  const std::string clang = call.arguments[0];
  CommandLine command(real_platform(), Dialect::compiler, {call.arguments.begin() + 1, call.arguments.end()},
                      call.folder);
  Tally tally;
  steer_architectures(read_steering(invocation.operands[0]), command, tally.notes);
  if (!tally.notes.empty()) pass_on(tally);
  call.arguments = {clang};
  append(call.arguments, command.result());
  return exit_status_of(replace_process(call), clang, invocation.console);
}

/// CMake starts each link, and each archiver, through this.
int launch_link(Invocation& invocation) {
  const Steering steering = read_steering(invocation.operands[0]);
  Command call = call_of(invocation);
  Machine machine(call.environment, own_program());
  steer_link_command(machine, steering, call);
  const std::string name = call.arguments[0];
  call.arguments[0] = program_for_command(name, value_of(call.environment, "PATH")).string();
  return exit_status_of(replace_process(call), name, invocation.console);
}

/// The launchers of 0.1.0's views print the compiler that a build named with -ccbin through this, and keep it on
/// success.
int consider_host(Invocation& invocation) {
  Session session = invocation.session(Inheritance::whole);
  if (!why_not_host(session, invocation.operands[0], invocation.operands[1], nullptr).empty()) return 1;
  invocation.console.answer(invocation.operands[1] + "\n");
  return 0;
}

const Registration k_nvcc({.name = "__nvcc",
                           .operands = "FILE ARGUMENTS...",
                           .fewest_operands = 1,
                           .runs_a_command = true,
                           .run = launch_nvcc});
const Registration k_clang({.name = "__clang",
                            .operands = "FILE COMMAND...",
                            .fewest_operands = 2,
                            .runs_a_command = true,
                            .run = launch_clang});
const Registration k_link({.name = "__link",
                           .operands = "FILE COMMAND...",
                           .fewest_operands = 2,
                           .runs_a_command = true,
                           .run = launch_link});
const Registration k_host(
    {.name = "__host", .operands = "NVCC COMPILER", .fewest_operands = 2, .most_operands = 2, .run = consider_host});

}  // namespace
}  // namespace cudapick::cli
