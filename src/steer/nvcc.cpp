#include "steer/nvcc.hpp"

#include "catalog/compiler_names.hpp"
#include "discover/compiler_probe.hpp"
#include "handover/handover.hpp"
#include "os/system.hpp"
#include "steer/architectures.hpp"
#include "steer/folders.hpp"
#include "steer/job.hpp"
#include "steer/link.hpp"
#include "steer/standard.hpp"

namespace cudapick {
namespace {

/// nvcc reads these around its arguments. Where they hold something that is steered, they become arguments.
Strings take_flags(Environment& environment, const std::string& variable) {
  Strings flags = shell_words(value_of(environment, variable));
  const auto is_steered = [](const Argument& argument) {
    return has(Strings{"-ccbin", "-arch", "-gencode", "-code", "-I", "-isystem", "-L", "-optf"}, argument.option);
  };
  if (std::ranges::none_of(nvcc_arguments(flags), is_steered)) return {};
  environment.erase(variable);
  return flags;
}

bool is_chosen_host(Machine& machine, const Steering& steering, const std::string& named) {
  const Path program = machine.find_program(named);
  return !program.empty() &&
         (machine.same_file(program, steering.host) || machine.same_file(program, c_driver_of(machine, steering.host)));
}

void steer_host(Machine& machine, const Steering& steering, CommandLine& command, Environment& environment,
                const HostJudge& why_not, Notes& notes) {
  if (steering.ccbin.empty()) return;
  std::string used = command.value("-ccbin");
  if (used.empty()) {
    used = steering.ccbin.string();
    command.add_first({"-ccbin", used});
  } else if (!is_named_mpi_wrapper(used) && !is_chosen_host(machine, steering, used)) {
    const std::string reason = steering.host_is_pinned ? "that one was asked for" : why_not(used);
    if (reason.empty()) return;
    notes.replacements.insert(formatted("nvcc got {} in place of the build's {}: {}", steering.ccbin, used, reason));
    used = steering.ccbin.string();
    for (const Argument& argument : command.arguments()) {
      if (argument.option == "-ccbin") command.remove(argument);
    }
    command.add_first({"-ccbin", used});
  }
  if (!is_named_mpi_wrapper(used)) return;
  // The wrapper stays, since it brings mpi.h and the library, and runs the compiler that was proved.
  for (const std::string& name : mpi_compiler_variables()) {
    const std::string own = value_of(environment, name);
    if (own.empty() || (!is_chosen_host(machine, steering, own) && !why_not(own).empty()))
      environment[name] = steering.host.string();
  }
}

}  // namespace

Command steer_nvcc(Machine& machine, const Steering& steering, Command call, const HostJudge& why_not, Notes& notes) {
  Strings words = take_flags(call.environment, "NVCC_PREPEND_FLAGS");
  append(words, call.arguments);
  append(words, take_flags(call.environment, "NVCC_APPEND_FLAGS"));
  CommandLine command(machine.platform(), Dialect::nvcc, std::move(words), call.folder);
  steer_host(machine, steering, command, call.environment, why_not, notes);
  steer_architectures(steering, command, notes);
  steer_standard(call.environment, command, notes);
  steer_headers(machine, steering, command);
  if (job_of(command).links || command.has({"-dlink"})) steer_link(machine, steering, command);
  call.environment =
      with_changes(call.environment, steer_header_variables(machine, steering, Dialect::nvcc, call.environment));
  call.arguments = command.result();
  call.arguments.insert(call.arguments.begin(), steering.nvcc.string());
  return call;
}

}  // namespace cudapick
