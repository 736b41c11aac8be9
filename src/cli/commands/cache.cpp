#include "machine/cache.hpp"

#include "cli/command.hpp"
#include "codec/json.hpp"
#include "os/folders.hpp"

namespace cudapick::cli {
namespace {

const Strings k_actions = {"show", "clean", "dir"};

int cache(Invocation& invocation) {
  Console& console = invocation.console;
  const std::string action =
      invocation.operands.empty() ? "show" : checked_choice(invocation.operands[0], "cache action", k_actions);
  const Environment environment = process_environment();
  const Path folder = cache_folder(environment);
  const Path data = data_folder(environment);
  CacheUsage usage = folder.empty() ? CacheUsage{} : cache_usage(folder);
  if (action == "clean" && !folder.empty()) {
    clean_cache(folder);
    console.say(formatted("Removed {} entries from {}", usage.entries, folder));
    usage = {};
  }
  const auto views = std::ranges::count_if(folder_names(data / "views"),
                                           [](const std::string& name) { return !name.ends_with(".lock"); });
  if (invocation.has("json")) {
    const Json json = {{"schema", 1},          {"cache_dir", folder}, {"entries", usage.entries},
                       {"bytes", usage.bytes}, {"data_dir", data},    {"views", views}};
    console.answer(json_text(json) + "\n");
  } else if (action == "dir") {
    console.answer(folder.string() + "\n");
  } else if (action == "show") {
    const Strings lines =
        aligned({{"cache", folder.string(),
                  formatted("{} entries, {} kB; safe to clean", usage.entries, (usage.bytes + 999) / 1000)},
                 {"data", data.string(), formatted("{} views; build folders and programs use them", views)}});
    console.answer(joined(lines, "\n") + "\n");
  }
  return 0;
}

const Registration k_cache({
    .name = "cache",
    .order = 90,
    .summary = "Show or clean the cache",
    .operands = "[show|clean|dir]",
    .most_operands = 1,
    .operand_suggestions = k_actions,
    .options = {json_option()},
    .examples = {{"cudapick cache", "where it is and how large"},
                 {"cudapick cache clean", "forget every result; build folders keep working"}},
    .run = cache,
});

}  // namespace
}  // namespace cudapick::cli
