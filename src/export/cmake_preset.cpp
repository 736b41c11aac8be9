#include <set>

#include "catalog/titles.hpp"
#include "codec/json.hpp"
#include "export/renderers.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

using Document = nlohmann::ordered_json;

constexpr const char* k_name = "cudapick";
constexpr int k_deepest = 64;
/// Adding to an ordered object takes time in proportion to its size.
constexpr int k_most_keys = 20000;
/// The first in which a preset may leave the generator to CMake.
constexpr int k_schema = 3;

[[noreturn]] void refuse(const std::string& problem) {
  throw Error::bad_input(problem, "mend it, or leave -o out and copy the preset in by hand");
}

Document parsed(const std::string& text) {
  if (trimmed(text).empty()) return Document::object();
  int keys = 0;
  std::vector<std::set<std::string>> open_objects;
  const auto within_limits = [&](int depth, Document::parse_event_t event, Document& value) {
    if (depth > k_deepest) refuse(formatted("it is nested more than {} deep", k_deepest));
    if (event == Document::parse_event_t::key && ++keys > k_most_keys)
      refuse(formatted("it has more than {} keys", k_most_keys));
    if (event == Document::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Document::parse_event_t::object_end) open_objects.pop_back();
    // One of the two would be lost.
    if (event == Document::parse_event_t::key && !open_objects.back().insert(value.get<std::string>()).second)
      refuse(formatted("it has the key {} twice in one object", value.dump().substr(0, 80)));
    return true;
  };
  return Document::parse(text, within_limits);
}

Document& own_preset(Document& presets) {
  if (!presets.is_null() && !presets.is_array()) refuse("its presets are not a list");
  for (Document& preset : presets) {
    if (preset.value("name", "") == k_name) return preset;
  }
  presets.push_back({{"name", k_name}});
  return presets.back();
}

std::string literal(const std::string& text) { return replaced(text, "$", "${dollar}"); }

Document environment_of(const Settings& settings) {
  Document environment = Document::object();
  const auto prepend = [&](const std::string& name, const std::string& value, char separator) {
    environment[name] = formatted("{}{}$penv{{{}}}", literal(value), separator, name);
  };
  for (const auto& [name, value, separator] : settings.variables) {
    // An unset one would leave an empty entry, which means the current folder. The flags say the same.
    if (has(Strings{"CPATH", "LIBRARY_PATH", "LD_RUN_PATH"}, name)) continue;
    if (separator == 0) environment[name] = literal(value.value_or(""));
    if (separator != 0) prepend(name, value.value_or(""), separator);
  }
  const std::string flags = sh_command(settings.toolchain.handover.compile_flags);
  for (const char* name : {"CFLAGS", "CXXFLAGS"}) {
    if (!flags.empty()) prepend(name, flags, ' ');
  }
  return environment;
}

/// The preset lists the entries that are cudapick's, so that stale ones go and the user's own stay.
void replace_own_entries(Document& preset, const char* section, const Document& entries) {
  // Adding a key moves the others, so both are there before either is referred to.
  preset.emplace(section, Document::object());
  Document& own = preset["vendor"][k_name][section];
  Document& values = preset[section];
  for (const std::string& name : split(own.is_null() ? "" : own.get<std::string>(), " ")) {
    if (!entries.contains(name)) values.erase(name);
  }
  Strings names;
  for (const auto& entry : entries.items()) {
    values[entry.key()] = entry.value();
    names.push_back(entry.key());
  }
  own = joined(names, " ");
}

}  // namespace

std::string with_cmake_preset(const Settings& settings, const std::string& existing) try {
  Document document = parsed(existing);
  document["version"] = std::max(k_schema, document.value("version", 0));
  Document variables = Document::object();
  for (const CMakeVariable& variable : settings.toolchain.handover.cmake_variables)
    variables[variable.name] = literal(variable.value);

  Document& preset = own_preset(document["configurePresets"]);
  preset["description"] = title(settings.toolchain.toolkit) + " with " + title(settings.toolchain.host);
  if (!preset.contains("inherits")) preset.emplace("binaryDir", "${sourceDir}/build/cudapick");
  replace_own_entries(preset, "cacheVariables", variables);
  replace_own_entries(preset, "environment", environment_of(settings));
  own_preset(document["buildPresets"]).emplace("configurePreset", k_name);

  static const Pattern k_indent(R"re((?m)^([ \t]+)")re");
  const std::string indent = k_indent.first_group(existing);
  return (indent.empty() ? document.dump(2) : document.dump(static_cast<int>(indent.size()), indent[0])) + "\n";
} catch (const Document::exception& error) {
  const std::string problem = error.what();
  refuse(formatted("it is not a presets file in plain JSON ({})", problem.substr(problem.find("] ") + 2, 200)));
}

}  // namespace cudapick
