#include <csignal>

#include "catalog/findings.hpp"
#include "cli/answer_json.hpp"
#include "cli/command.hpp"
#include "cli/diagnosis_text.hpp"
#include "cli/launch.hpp"
#include "handover/shell.hpp"
#include "logs/live_output.hpp"
#include "os/programs.hpp"
#include "request/needs.hpp"
#include "util/quoting.hpp"
#include "watch/watched_build.hpp"

namespace cudapick::cli {
namespace {

std::string describe_plan(const Answer& answer, const Command& command, const Environment& own,
                          const Console& console) {
  const auto heading = [&](const char* text) { return console.paint(Stream::output, Style::bold, text) + "\n"; };
  std::string text = heading("Mechanisms (--disable NAME turns one off)");
  std::vector<Strings> rows;
  for (const Mechanism& mechanism : answer.toolchain.value().handover.mechanisms) {
    append(rows, {{name_of(mechanism.kind), mechanism.action}, {"", "because " + mechanism.reason}});
  }
  for (const std::string& line : aligned(rows)) text += formatted("  {}\n", Console::printable(line));
  text += heading("Variables");
  for (const VariableChange& change : differences(own, command.environment)) {
    if (change.name.starts_with("CUDAPICK_STATE")) continue;
    const std::string before = value_of(own, change.name);
    const std::string shown = contains(before, ":") ? replaced(change.value.value_or(""), before, "$" + change.name)
                                                    : change.value.value_or("");
    text += Console::printable(change.value ? formatted("  {}={}\n", change.name, shown)
                                            : formatted("  {} is removed\n", change.name));
  }
  return command.arguments.empty()
             ? text
             : text + heading("Command") + formatted("  {}\n", Console::printable(sh_command(command.arguments)));
}

/// A program that meets a CUDA error often aborts. Any other signal has come from outside, or says enough.
bool has_failed_by_itself(const ProcessResult& result) {
  return result.ending == Ending::exited ? result.status != 0
                                         : result.ending == Ending::signalled && result.status == SIGABRT;
}

void explain_failure(Session& session, const LogReport& log, const Strings& words, Console& console) {
  const Diagnosis diagnosis = log.symptoms.empty() ? Diagnosis{} : diagnose(session, log, {sh_command(words), true});
  console.end_progress();
  std::fputs(("\n" + describe(log, diagnosis, console, Stream::errors)).c_str(), stderr);
}

int run(Invocation& invocation) {
  Console& console = invocation.console;
  const Strings& words = invocation.operands;
  const bool is_dry = invocation.has("dry-run");
  if (words.empty() && !is_dry)
    throw Error::bad_input("`run` needs a command", "write `cudapick run -- COMMAND`, as in `cudapick run -- make`");
  if (invocation.has("json") && !is_dry)
    throw Error::bad_input("`run` leaves standard output to its command", "add --dry-run, or use `cudapick --json`");
  Session session = invocation.session();
  const Environment& own = session.machine().environment();

  Answer shown;
  const auto report = [&](const Answer& answer) {
    shown = answer;
    invocation.has("json") ? console.answer(answer_json(answer)) : announce(console, answer);
  };
  WatchedBuild build;
  const auto start = [&](Command command) -> ProcessResult {
    if (is_dry && !invocation.has("json")) console.answer(describe_plan(shown, command, own, console));
    if (is_dry || command.arguments[0].empty()) return {};
    if (invocation.has("no-audit")) command.environment[k_no_audit_variable] = "1";
    const auto job = [&] { build = run_and_audit(session, shown.toolchain.value(), command); };
    if (!invocation.has("explain")) {
      job();
    } else if (const LogReport log = read_output_of(job); has_failed_by_itself(build.result)) {
      explain_failure(session, log, words, console);
    }
    return build.result;
  };
  const auto finish = [&](const ProcessResult& result) {
    if (is_dry) return shown.toolchain ? 0 : 1;
    console.report(build.findings);
    return has_error(build.findings) ? 1 : exit_status_of(result, words[0], console);
  };

  if (!words.empty() && !session.needs().disabled.contains(MechanismKind::shims)) {
    const BuildTool tool{
        program_for_command(words[0], value_of(own, "PATH")), {words.begin() + 1, words.end()}, report, start};
    if (const auto result = run_build_tool(session, tool)) return finish(*result);
  }
  report(session.pick());
  if (!shown.toolchain) return 1;
  Command command{words, session.environment_for(*shown.toolchain, session.request())};
  if (!words.empty() && !is_dry)
    command.arguments[0] = program_for_command(words[0], value_of(command.environment, "PATH")).string();
  return finish(start(command));
}

const Registration k_run({
    .name = "run",
    .order = 10,
    .summary = "Run any command with the toolchain",
    .operands = "-- COMMAND...",
    .runs_a_command = true,
    .picks = true,
    .options = {{"--dry-run", "", "Show each change to the command's surroundings, and why; run nothing"},
                {"--explain", "", "If the command fails, say why, as `cudapick explain` would"},
                {"--no-audit", "", "Do not check the folders that the command built in"},
                json_option()},
    .examples = {{"cudapick run -- cmake -B build", "configure; the folder then builds in any shell"},
                 {"cudapick run --cuda 12.4 -- make", "with an older toolkit"},
                 {"cudapick run --with cudnn,nccl -- pip install .", "with libraries built for the same CUDA"},
                 {"cudapick run --dry-run", "see what would change"}},
    .run = run,
});

}  // namespace
}  // namespace cudapick::cli
