#include <csignal>

#include "catalog/titles.hpp"
#include "cli/launch.hpp"
#include "cli/running.hpp"
#include "os/interrupts.hpp"
#include "resolve/pins.hpp"

namespace cudapick::cli {
namespace {

/// Oldest first. CUDA_HOME and its like name the usual one, which is not what `--each` asks about.
std::vector<Toolkit> toolkits_for_each(Session& session) {
  const Inventory inventory = session.inventory();
  const Pinned<Toolkit> pinned = pinned_toolkits(inventory, session.needs());
  const bool is_asked = !pinned.followed.empty() && pinned.followed[0].origin.rank < Rank::variable;
  std::vector<Toolkit> toolkits = filtered(inventory.toolkits, [&](const Toolkit& toolkit) {
    return !toolkit.nvcc.empty() && (!is_asked || pinned.followed[0].admits(toolkit));
  });
  std::ranges::stable_sort(toolkits, {}, &Toolkit::version);
  return toolkits;
}

std::string describe_outcome(const RunOutcome& outcome) {
  if (outcome.is_wrong) return "failed: it used other parts";
  return outcome.result.succeeded() ? "passed" : "failed: it " + outcome.result.how_it_ended();
}

}  // namespace

int run_each(Invocation& invocation, Session& session) {
  Console& console = invocation.console;
  std::vector<Strings> rows = {{"Toolkit", "Host compiler", "Place", "Result"}};
  std::map<std::string, int> turns;
  bool has_failed = false;
  for (const Toolkit& toolkit : toolkits_for_each(session)) {
    Request request = invocation.request();
    std::erase_if(request.settings, [](const Setting& setting) { return setting.key == "cuda"; });
    Session own(request.set("cuda", toolkit.nvcc.string(), {Rank::flag, 0, "--each"}), invocation.session_options());
    const Answer answer = own.pick();
    if (!answer.toolchain) {
      rows.push_back({title(toolkit), "", toolkit.root.string(), "left out: " + answer.findings.back().message});
      continue;
    }
    // Two installations of one release must not share a build folder.
    std::string release = toolkit.version.release().text();
    if (const int turn = ++turns[release]; turn > 1) release += formatted("-{}", turn);
    RunOutcome outcome;
    try {
      outcome = run_once(invocation, own, {{"CUDAPICK_RELEASE", release}});
    } catch (const Error& error) {
      console.report({error.finding()});
      outcome.result = {Ending::exited, static_cast<int>(error.status())};
    }
    if (invocation.has("dry-run")) continue;
    const ProcessResult& result = outcome.result;
    const bool was_stopped =
        result.ending == Ending::signalled && (result.status == SIGINT || result.status == SIGTERM);
    if (was_stopped || result.ending == Ending::not_started)
      return exit_status_of(result, invocation.operands[0], console);
    throw_if_interrupted();
    has_failed = has_failed || outcome.is_wrong || !result.succeeded();
    rows.push_back({title(toolkit), title(answer.toolchain->host), toolkit.root.string(), describe_outcome(outcome)});
  }
  if (turns.empty()) {
    console.report(session.pick().findings);
    return 1;
  }
  if (!invocation.has("dry-run")) {
    for (const std::string& line : aligned(rows)) console.say(Console::printable(line));
  }
  return has_failed ? 1 : 0;
}

}  // namespace cudapick::cli
