#include "builds/named_folders.hpp"
#include "cli/launch.hpp"
#include "cli/running.hpp"

namespace cudapick::cli {
namespace {

int run(Invocation& invocation) {
  const Strings& words = invocation.operands;
  const bool is_dry = invocation.has("dry-run");
  if (words.empty() && !is_dry)
    throw Error::bad_input("`run` needs a command", "write `cudapick run -- COMMAND`, as in `cudapick run -- make`");
  if (invocation.has("json") && !is_dry)
    throw Error::bad_input("`run` leaves standard output to its command", "add --dry-run, or use `cudapick --json`");
  if (invocation.has("json") && invocation.has("each"))
    throw Error::bad_input("--each has no single answer for --json", "use `cudapick list --json`");
  if (!words.empty()) invocation.project_folder = project_folder_of(words);
  Session session = invocation.session();
  if (invocation.has("each")) return run_each(invocation, session);
  const RunOutcome outcome = run_once(invocation, session);
  if (is_dry) return outcome.toolchain ? 0 : 1;
  return outcome.is_wrong ? 1 : exit_status_of(outcome.result, words[0], invocation.console);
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
                {"--each", "", "Run it once with each working toolkit, whose release is in $CUDAPICK_RELEASE"},
                {"--no-audit", "", "Do not fail a build for the parts that it used"},
                json_option()},
    .examples = {{"cudapick run -- cmake -B build", "configure; the folder then builds in any shell"},
                 {"cudapick run --cuda 12.4 -- make", "with an older toolkit"},
                 {"cudapick run --with cudnn,nccl -- pip install .", "with libraries built for the same CUDA"},
                 {"cudapick run --each -- sh -c 'make O=out-$CUDAPICK_RELEASE'", "with every toolkit in turn"},
                 {"cudapick run --dry-run", "see what would change"}},
    .run = run,
});

}  // namespace
}  // namespace cudapick::cli
