#include "machine/cache.hpp"

#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "codec/json.hpp"
#include "handover/data_folder.hpp"
#include "os/folders.hpp"

namespace cudapick::cli {
namespace {

const Strings k_actions = {"show", "clean", "prune", "dir"};

std::string entries_and_size(size_t entries, uint64_t bytes) {
  const bool is_large = bytes >= 10'000'000;
  return formatted("{} {}, {} {}", entries, entries == 1 ? "entry" : "entries",
                   is_large ? bytes / 1'000'000 : (bytes + 999) / 1000, is_large ? "MB" : "kB");
}

/// False when the user declines.
bool prune_data(Invocation& invocation, const Path& data) {
  Console& console = invocation.console;
  const std::vector<Path> unusable = unusable_data(data);
  if (unusable.empty()) {
    console.say("Nothing to remove: every view has its parts");
    return true;
  }
  if (!invocation.has("yes")) console.configure(invocation.value("color"), false);
  console.say(Console::printable("To remove:\n  " + joined(texts_of(unusable), "\n  ")));
  console.say("Another machine that shares this folder may still have the parts of these views, and build with them.");
  if (!confirm(invocation, "Remove them?")) return false;
  std::ranges::for_each(unusable, remove_data);
  return true;
}

std::string folders_as_json(const Path& cache, const Path& data) {
  const CacheUsage usage = cache.empty() ? CacheUsage{} : cache_usage(cache);
  Json json = {
      {"schema", 1},      {"cache_dir", cache}, {"entries", usage.entries},           {"bytes", usage.bytes},
      {"data_dir", data}, {"views", 0},         {"broken_views", broken_views(data)}, {"data", Json::object()}};
  for (const DataUsage& one : data_usage(data)) {
    json["data"][one.name] = {{"entries", one.entries}, {"bytes", one.bytes}};
    if (one.name == "views") json["views"] = one.entries;
  }
  return json_text(json) + "\n";
}

std::string folders_as_text(const Path& cache, const Path& data) {
  const CacheUsage usage = cache.empty() ? CacheUsage{} : cache_usage(cache);
  std::vector<Strings> rows = {
      {"cache", formatted("{}: {}; safe to clean", cache, entries_and_size(usage.entries, usage.bytes))},
      {"data", formatted("{}: build folders use it", data)}};
  const size_t broken = broken_views(data).size();
  for (const DataUsage& one : data_usage(data)) {
    std::string text = entries_and_size(one.entries, one.bytes);
    if (one.name == "views" && broken > 0)
      text += formatted("; {} without their parts, which `cudapick cache prune` removes", broken);
    if (one.name == k_store_name && one.entries > 0) text += "; `cudapick uninstall` removes them";
    rows.push_back({"  " + one.name, text});
  }
  return Console::printable(joined(aligned(rows), "\n")) + "\n";
}

int cache(Invocation& invocation) {
  Console& console = invocation.console;
  const std::string action =
      invocation.operands.empty() ? "show" : checked_choice(invocation.operands[0], "cache action", k_actions);
  const Environment environment = process_environment();
  const Path folder = cache_folder(environment);
  const Path data = data_folder(environment);
  if (action == "clean" && !folder.empty()) {
    const size_t entries = cache_usage(folder).entries;
    clean_cache(folder);
    console.say(formatted("Removed {} entries from {}", entries, folder));
  }
  if (action == "prune" && !prune_data(invocation, data)) return 1;
  if (invocation.has("json")) {
    console.answer(folders_as_json(folder, data));
  } else if (action == "dir") {
    console.answer(folder.string() + "\n");
  } else if (action == "show") {
    console.answer(folders_as_text(folder, data));
  }
  return 0;
}

const Registration k_cache({
    .name = "cache",
    .order = 90,
    .summary = "Show or clean the cache and the data folder",
    .operands = "[show|clean|prune|dir]",
    .most_operands = 1,
    .operand_suggestions = k_actions,
    .options = {yes_option(), json_option()},
    .examples = {{"cudapick cache", "where they are and how large"},
                 {"cudapick cache clean", "forget every result; build folders keep working"},
                 {"cudapick cache prune", "remove the views whose toolkit or library is gone"}},
    .run = cache,
});

}  // namespace
}  // namespace cudapick::cli
