#include "cli/answer_json.hpp"
#include "cli/answer_text.hpp"
#include "cli/command.hpp"
#include "codec/json.hpp"
#include "os/user_files.hpp"
#include "request/lock_file.hpp"
#include "request/lock_update.hpp"

namespace cudapick::cli {
namespace {

constexpr size_t k_largest_lock = 1 << 20;

void ask_for_what_was_locked(Invocation& invocation, const Path& file) {
  const Session asked(invocation.request(), invocation.session_options());
  for (const Setting& kept : settings_to_keep(file, asked.request())) {
    invocation.options[kept.key].push_back(kept.value);
    invocation.console.say(Console::printable(
        formatted("Keeping `--{} {}` from {}; take it out there to drop it", kept.key, kept.value, file.filename())));
  }
}

int lock(Invocation& invocation) {
  Console& console = invocation.console;
  // With the flag the lock is checked and left alone. CUDAPICK_LOCKED or a project file must not stop an update.
  const bool only_checks = invocation.has("locked");
  const Path file = lock_destination(std::filesystem::current_path());
  if (!only_checks) {
    invocation.options["locked"] = {"false"};
    ask_for_what_was_locked(invocation, file);
  }
  Session session = invocation.session();
  const Answer answer = session.pick();
  const bool writes = answer.toolchain && !only_checks;
  bool is_new = false;
  if (writes) {
    const std::string text = lock_text(*answer.toolchain, session.needs());
    is_new =
        edit_user_file(file, k_largest_lock, [&](const std::string& earlier) { return updated_lock(earlier, text); });
  }
  if (invocation.has("json")) {
    Json json = Json::parse(answer_json(answer));
    json["lock_file"] = writes ? Json(file) : Json();
    console.answer(json_text(json) + "\n");
  } else {
    if (answer.toolchain) console.answer(describe_toolchain(*answer.toolchain, console));
    console.report(answer.findings);
    if (writes)
      console.say(Console::printable(is_new ? formatted("Wrote {}", file) : formatted("{} is up to date", file)));
  }
  return answer.toolchain ? 0 : 1;
}

const Registration k_lock({
    .name = "lock",
    .order = 82,
    .summary = "Write the exact versions to cudapick.lock, for --locked",
    .picks = true,
    .options = {json_option()},
    .examples = {{"cudapick lock --cuda 12.4 --with nccl", "pin what this machine gives"},
                 {"cudapick run --locked -- make", "build with exactly those versions, or refuse"},
                 {"cudapick install --locked", "fetch them on another machine"}},
    .run = lock,
});

}  // namespace
}  // namespace cudapick::cli
