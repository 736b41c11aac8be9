#include "export/compile_commands.hpp"

#include "codec/json.hpp"
#include "steer/command_line.hpp"

namespace cudapick {
namespace {

constexpr size_t k_largest_commands_file = 256 << 20;

std::string text_at(const Json& entry, const char* key) {
  const auto found = entry.find(key);
  return found != entry.end() && found->is_string() ? found->get<std::string>() : "";
}

Strings words_of_entry(const Json& entry) {
  Strings words = shell_words(text_at(entry, "command"));
  const auto list = entry.find("arguments");
  if (!words.empty() || list == entry.end()) return words;
  for (const Json& word : *list) {
    if (word.is_string()) words.push_back(word.get<std::string>());
  }
  return words;
}

void add_nvcc_source(Platform& platform, const Json& entry, const Path& project, NvccSources& sources) {
  const Strings words = words_of_entry(entry);
  const auto nvcc = std::ranges::find(words, "nvcc", [](const std::string& word) { return Path(word).stem(); });
  const Path folder = text_at(entry, "directory");
  const Path file = (folder / text_at(entry, "file")).lexically_normal();
  if (nvcc == words.end() || !folder.is_absolute()) return;
  const CommandLine command(platform, Dialect::nvcc, {nvcc + 1, words.end()}, folder);
  Strings flags;
  for (const Argument& argument : command.arguments()) {
    if (argument.option != "-I" && argument.option != "-isystem") continue;
    for (const std::string& name : split(argument.value, ","))
      flags.push_back(argument.option + command.absolute(name).lexically_normal().generic_string());
  }
  // Either may be spelled through a link.
  const Path source = lies_under(file, project) ? file : platform.real_path(file);
  if (lies_under(source, project)) sources.emplace(source.lexically_relative(project), std::move(flags));
}

}  // namespace

NvccSources nvcc_sources_in(Platform& platform, std::string_view commands, const Path& project) {
  constexpr int k_deepest_entry = 3;
  NvccSources sources;
  // Each entry is dropped once it is read, so a large file takes little memory.
  const auto take = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > k_deepest_entry)
      throw Error::bad_input("compile_commands.json is not a list of commands", "configure the project again");
    if (depth != 1 || event != Json::parse_event_t::object_end) return true;
    add_nvcc_source(platform, value, project, sources);
    return false;
  };
  const Json rest = Json::parse(commands, take, false);
  return rest.is_array() ? sources : NvccSources();
}

NvccSources find_nvcc_sources(Machine& machine, const Path& project) {
  std::vector<Path> folders = {project, project / "build"};
  for (const Path& parent : {project / "build", project}) append(folders, machine.children(parent));
  const Path file = machine.first_in(folders, "compile_commands.json");
  if (file.empty()) return {};
  return nvcc_sources_in(machine.platform(), machine.read(file, k_largest_commands_file).value_or(""), project);
}

}  // namespace cudapick
