#include "catalog/codes.hpp"
#include "cli/answer_json.hpp"
#include "cli/help.hpp"
#include "cli/parse.hpp"
#include "os/file_lock.hpp"
#include "os/interrupts.hpp"
#include "os/standard_streams.hpp"
#include "os/windows/program.hpp"

namespace cudapick::cli {
namespace {

int fail(Invocation& invocation, const Strings& arguments, const Finding& finding, ExitStatus status) {
  // Parsing itself may be what failed.
  const bool wants_json =
      has(Strings(arguments.begin(), std::ranges::find(arguments, "--")), "--json") && !arguments[0].starts_with("__");
  if (wants_json) {
    invocation.console.answer(answer_json({.findings = {finding}}));
  } else {
    invocation.console.report({finding});
  }
  return static_cast<int>(status);
}

int run(const Strings& arguments) {
  Invocation invocation;
  try {
    invocation.console.configure("", false);
    const Subcommand command = parse_command_line(arguments, invocation);
    const std::string color = invocation.has("color")
                                  ? checked_choice(invocation.value("color"), "--color", {"auto", "always", "never"})
                                  : "";
    invocation.console.configure(color, invocation.has("quiet"));
    on_long_wait([&] { invocation.console.say("Waiting for another cudapick that is doing the same work"); });
    if (!invocation.has("help")) return command.run(invocation);
    invocation.console.answer(help_text(command, invocation.console));
    return 0;
  } catch (const Interrupted& interrupt) {
    invocation.console.end_progress();
    die_by_signal(interrupt.signal);
  } catch (const Error& error) {
    return fail(invocation, arguments, error.finding(), error.status());
  } catch (const std::bad_alloc&) {
    const Finding finding{code::out_of_memory, Severity::error, "cudapick ran out of memory",
                          "free some, or raise the limit that `ulimit -a` shows"};
    return fail(invocation, arguments, finding, ExitStatus::failed);
  } catch (const std::exception& error) {
    const Finding finding{code::internal_error, Severity::error, error.what(),
                          "please report this, with the output of `cudapick snapshot`"};
    return fail(invocation, arguments, finding, ExitStatus::internal_error);
  }
}

}  // namespace
}  // namespace cudapick::cli

int main(int count, char** words) try {
  if constexpr (!cudapick::k_on_windows) cudapick::hold_closed_streams();
  cudapick::catch_interrupts();
  if constexpr (cudapick::k_on_windows) return cudapick::cli::run(cudapick::windows::program_arguments());
  return cudapick::cli::run({words + 1, words + count});
} catch (...) {
  // Even the error could not be printed.
  return static_cast<int>(cudapick::ExitStatus::internal_error);
}
