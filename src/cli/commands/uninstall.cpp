#include "catalog/libraries.hpp"
#include "cli/confirm.hpp"
#include "codec/json.hpp"
#include "install/installer.hpp"
#include "install/store.hpp"
#include "os/folders.hpp"

namespace cudapick::cli {
namespace {

/// `gcc` and `gcc-12` both name gcc-12.4.0. So does its path.
bool is_named_by(const Path& prefix, const std::string& word) {
  const std::string name = prefix.filename().string();
  const std::string typed = lowercase(cleaned(word));
  if (Path(typed).has_parent_path()) return real_path(cleaned(word)) == real_path(prefix) && !real_path(prefix).empty();
  return name == typed || (name.starts_with(typed) && contains("-._", name.substr(typed.size(), 1)));
}

std::vector<Path> named_prefixes(const std::vector<Path>& installed, const Strings& words) {
  if (words.empty()) return installed;
  const Strings names = mapped(installed, [](const Path& prefix) { return prefix.filename().string(); });
  std::vector<Path> chosen;
  for (const std::string& word : words) {
    bool found = false;
    for (size_t index = 0; index < names.size(); ++index) {
      if (has(names, word) ? names[index] != word : !is_named_by(installed[index], word)) continue;
      add_once(chosen, installed[index]);
      found = true;
    }
    if (found) continue;
    throw Error::bad_input(formatted("cudapick has installed nothing named `{}`, and removes nothing else", word),
                           names.empty() ? "it has installed nothing here" : "choose from " + listed(names, "and"));
  }
  return chosen;
}

Strings installable_names() {
  Strings names = {"cuda", "gcc", "clang"};
  append(names, mapped(separate_libraries(), &LibraryKind::name));
  return names;
}

int uninstall(Invocation& invocation) {
  Console& console = invocation.console;
  const Path store = store_folder(data_folder(process_environment()));
  const std::vector<Path> prefixes = named_prefixes(finished_prefixes(store), invocation.operands);
  const bool is_dry = invocation.has("dry-run");
  const auto rows = mapped(prefixes, [](const Path& prefix) {
    return Strings{prefix.string(), receipt_title(prefix), megabytes(bytes_under(prefix))};
  });
  const std::string listing = Console::printable(formatted("To remove:\n  {}", joined(aligned(rows), "\n  ")));
  bool goes_ahead = !is_dry;
  if (prefixes.empty()) {
    console.say("cudapick has installed nothing here");
  } else if (!is_dry) {
    if (!invocation.has("yes")) console.configure(invocation.value("color"), false);
    console.say(listing);
    console.say(
        "Programs built with these may need them to start, and build folders configured with them will not build.");
    goes_ahead = confirm(invocation, "Remove them?");
  } else if (!invocation.has("json")) {
    console.answer(listing + "\n");
  }
  if (goes_ahead && file_status(store).type == FileType::folder) {
    StoreChange change(store, [&] { console.say("Waiting for another cudapick that is installing"); });
    for (const Path& prefix : prefixes) {
      change.remove(prefix);
      console.say(Console::printable(formatted("Removed {}", prefix.filename())));
    }
  }
  throw_if_interrupted();
  if (invocation.has("json")) {
    const Json json = {{"schema", 1}, {"plan", prefixes}, {"removed", goes_ahead ? prefixes : std::vector<Path>()}};
    console.answer(json_text(json) + "\n");
  }
  return goes_ahead || is_dry ? 0 : 1;
}

const Registration k_uninstall({
    .name = "uninstall",
    .order = 81,
    .summary = "Remove what cudapick installed, and nothing else",
    .operands = "[NAME...]",
    .most_operands = SIZE_MAX,
    .operand_suggestions = installable_names(),
    .options = {{"--dry-run", "", "Show what would be removed"}, yes_option(), json_option()},
    .examples = {{"cudapick uninstall", "everything, after asking"},
                 {"cudapick uninstall gcc-12 nccl", "only these"},
                 {"cudapick uninstall --dry-run", "what is there, and how large"}},
    .run = uninstall,
});

}  // namespace
}  // namespace cudapick::cli
