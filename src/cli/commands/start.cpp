#include "runtime/start.hpp"

#include "cli/command.hpp"
#include "cli/launch.hpp"
#include "codec/json.hpp"
#include "os/programs.hpp"
#include "util/quoting.hpp"

namespace cudapick::cli {
namespace {

void show_start_plan(Invocation& invocation, const Handover& plan) {
  Console& console = invocation.console;
  if (invocation.has("json")) {
    console.answer(json_text({{"schema", 1}, {"variables", plan.variables}, {"changes", plan.mechanisms}}) + "\n");
    return;
  }
  if (plan.variables.empty()) console.answer("Nothing needs to change.\n");
  for (const Mechanism& change : plan.mechanisms)
    console.answer(Console::printable(formatted("{}, because {}\n", change.action, change.reason)));
  for (const VariableChange& change : plan.variables)
    console.answer(Console::printable(formatted("{}={}\n", change.name, sh_quoted(change.value.value_or("")))));
}

int start_program(Invocation& invocation) {
  Console& console = invocation.console;
  const Strings& words = invocation.operands;
  if (words.empty())
    throw Error::bad_input("`start` needs a command",
                           "write `cudapick start -- COMMAND`, as in `cudapick start -- python train.py`");
  if (invocation.has("json") && !invocation.has("dry-run"))
    throw Error::bad_input("`start` leaves standard output to its command", "add --dry-run");
  // No project file is read: what it asks of builds says nothing about a program that is built already.
  const SessionOptions options = invocation.session_options();
  Machine machine(options.environment, options.program, options.cache_use);
  Request request;
  const std::string python =
      invocation.has("python") ? invocation.value("python") : machine.variable("CUDAPICK_PYTHON");
  if (!cleaned(python).empty()) request.set("python", python);

  Command command{words, options.environment};
  command.arguments[0] = program_for_command(words[0], value_of(command.environment, "PATH")).string();
  if (command.arguments[0].empty()) return exit_status_of({}, words[0], console);
  const Handover plan = plan_start(machine, parse_needs(request), command, Purpose::running);
  if (invocation.has("dry-run")) {
    show_start_plan(invocation, plan);
    return 0;
  }
  for (const Mechanism& change : plan.mechanisms)
    console.say(
        console.paint(Stream::errors, Style::dim, formatted("cudapick: {}, because {}", change.action, change.reason)));
  command.environment = started(std::move(command.environment), plan);
  return exit_status_of(run_attached(command), words[0], console);
}

const Registration k_start({
    .name = "start",
    .order = 11,
    .summary = "Start a program with the CUDA libraries that it was built for; needs no nvcc",
    .operands = "-- COMMAND...",
    .runs_a_command = true,
    .options = {{"--python", "PATH", "The Python environment whose libraries it gets"},
                {"--dry-run", "", "Show what would change, and why; run nothing"},
                json_option()},
    .examples = {{"cudapick start -- python train.py", "with the libraries of the environment's wheels"},
                 {"cudapick start -- ./app", "with those of the toolkit that it was built with"},
                 {"cudapick start --dry-run -- python", "see what would change"}},
    .run = start_program,
});

}  // namespace
}  // namespace cudapick::cli
