#include "cli/answer_json.hpp"
#include "cli/answer_text.hpp"
#include "cli/confirm.hpp"
#include "cli/installing.hpp"
#include "codec/json.hpp"

namespace cudapick::cli {
namespace {

Json offer_json(const Offer& offer) {
  return {{"part", offer.part.name},
          {"version", offer.version},
          {"packages", offer.packages},
          {"package_manager", offer.manager->name()},
          {"download_bytes", offer.download_bytes},
          {"size_is_guessed", offer.size_is_guessed}};
}

int install(Invocation& invocation) {
  Console& console = invocation.console;
  const bool is_dry = invocation.has("dry-run");
  Json planned = Json::array();
  Json system_command;
  const auto approve = [&](const Plan& plan) {
    for (const Offer& offer : plan.offers) planned.push_back(offer_json(offer));
    if (!plan.system_command.empty()) system_command = plan.system_command;
    if (is_dry) {
      if (!invocation.has("json")) console.answer(describe_plan(plan, console, Stream::output));
      return false;
    }
    // Nobody should be asked to accept what they were not shown.
    Console aloud = console;
    if (!invocation.has("yes")) aloud.configure(invocation.value("color"), false);
    console.end_progress();
    aloud.say(trimmed(describe_plan(plan, console, Stream::errors)));
    return confirm(invocation, "Accept the licences and install?");
  };
  const auto say = [&](const std::string& line) { console.say(Console::printable(line)); };
  const InstallOutcome outcome =
      install_missing(invocation.request(), invocation.session_options(), InstallGoal::sound_toolchain, {approve, say});
  const Answer& answer = outcome.answer;

  if (invocation.has("json")) {
    Json json = Json::parse(answer_json(answer));
    json.update({{"plan", planned}, {"system_command", system_command}, {"installed", outcome.prefixes}});
    console.answer(json_text(json) + "\n");
  } else if (outcome.was_stopped) {
    console.say("Nothing was installed");
  } else {
    if (answer.toolchain && planned.empty()) console.say("Nothing to install");
    if (answer.toolchain) console.answer(describe_toolchain(*answer.toolchain, console));
    console.report(answer.findings);
  }
  return (outcome.was_stopped ? is_dry : answer.toolchain.has_value()) ? 0 : 1;
}

const Registration k_install({
    .name = "install",
    .order = 80,
    .summary = "Fetch the least that makes a toolchain work, without root",
    .picks = true,
    .options = {{"--dry-run", "", "Show the plan; fetch no package"}, yes_option(), json_option()},
    .examples = {{"cudapick install", "whatever this machine lacks"},
                 {"cudapick install --cuda 12.4 --with nccl", "often only an older GCC, or the one library"},
                 {"cudapick install --locked --yes", "the versions in cudapick.lock, without asking"}},
    .run = install,
});

}  // namespace
}  // namespace cudapick::cli
