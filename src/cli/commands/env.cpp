#include "cli/answer_json.hpp"
#include "cli/command.hpp"
#include "cli/launch.hpp"
#include "handover/activation.hpp"
#include "handover/shell.hpp"

namespace cudapick::cli {
namespace {

std::string shell_of(const Invocation& invocation, const Environment& environment) {
  if (invocation.has("shell"))
    return checked_choice(replaced(invocation.value("shell"), "pwsh", "powershell"), "shell", shell_names());
  // cmd sets PROMPT for its children, and PowerShell does not.
  if (k_on_windows && !environment.contains("SHELL")) return environment.contains("PROMPT") ? "cmd" : "powershell";
  return Path(value_of(environment, "SHELL")).filename() == "fish" ? "fish" : "sh";
}

int env(Invocation& invocation) {
  Console& console = invocation.console;
  const Environment current = process_environment();
  const std::string shell = shell_of(invocation, current);
  if (k_on_windows && shell != "powershell" && shell != "cmd") {
    throw Error::bad_input("on Windows `env` speaks only PowerShell and cmd, as other shells rewrite PATH",
                           "start the shell itself with the toolchain: `cudapick run -- bash`");
  }
  if (invocation.has("undo")) {
    console.answer(shell_commands(shell, differences(current, deactivated(current).environment)));
    return 0;
  }
  Session session = invocation.session(Inheritance::none);
  const Answer answer = session.pick();
  if (invocation.has("json")) {
    console.answer(answer_json(answer));
  } else {
    announce(console, answer);
    if (answer.toolchain)
      console.answer(
          shell_commands(shell, differences(current, session.environment_for(*answer.toolchain, session.request()))));
  }
  return answer.toolchain ? 0 : 1;
}

const Registration k_env({
    .name = "env",
    .order = 20,
    .summary = "Print the same settings for the current shell",
    .picks = true,
    .options = {{"--shell", "NAME", "bash, zsh, sh, fish, powershell or cmd (default: from SHELL)", shell_names()},
                {"--undo", "", "Print the commands that take the settings back"},
                json_option()},
    .examples = {{"eval \"$(cudapick env --cuda 12.4)\"", "bash and zsh"},
                 {"cudapick env --shell fish | source", "fish"},
                 {"cudapick env --shell powershell | Invoke-Expression", "PowerShell"},
                 {"eval \"$(cudapick env --undo)\"", "back to how it was"}},
    .run = env,
});

}  // namespace
}  // namespace cudapick::cli
