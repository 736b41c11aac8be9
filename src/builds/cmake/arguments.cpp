#include "builds/cmake/arguments.hpp"

#include "os/files.hpp"
#include "os/system.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

struct Option {
  std::string name;
  std::string value;
};

/// Reads the option at `index`, in any of its spellings, and moves past its value.
Option take_option(const Strings& arguments, size_t& index) {
  static const Strings k_with_value = {
      "-S", "-B", "-C", "-D", "-U", "-G", "-T", "-A", "--preset", "--toolchain", "--install-prefix", "--log-level"};
  const std::string& word = arguments[index];
  if (!word.starts_with('-')) return {"", word};
  Option option{word.substr(0, word.starts_with("--") ? word.find('=') : 2)};
  option.value = word.substr(option.name.size());
  if (option.value.starts_with('=')) option.value.erase(0, 1);
  if (word == option.name && has(k_with_value, word) && index + 1 < arguments.size()) option.value = arguments[++index];
  return option;
}

}  // namespace

CMakeArguments parse_cmake_arguments(const Strings& arguments) {
  static const Pattern k_other_job(
      R"(-E|-P.*|-N|-h|-H|-?-(help.*|usage|version.*)|--(install|open|workflow|find-package|system-information|list-presets.*|check-build-system|regenerate-during-build|check-stamp.*|print-config-dir))");
  static const Pattern k_definition(R"((?s)([^:=]+)(?::[^=]*)?=(.*))");
  CMakeArguments parsed;
  if (arguments.empty() ||
      std::ranges::any_of(arguments, [](const std::string& word) { return k_other_job.matches(word); })) {
    if (arguments.empty() || arguments[0] != "--build") return {CMakeArguments::Job::other};
  }
  if (arguments[0] == "--build") {
    if (arguments.size() < 2 || arguments[1].starts_with('-')) return {CMakeArguments::Job::other};
    return {CMakeArguments::Job::build, tidy_path(arguments[1])};
  }
  Path positional;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const auto [name, value] = take_option(arguments, index);
    if (name.empty()) positional = value;
    if (name == "-B") parsed.build_folder = tidy_path(value);
    if (k_on_windows && (name == "-G" || name == "-T"))
      parsed.definitions[name == "-G" ? "CMAKE_GENERATOR" : "CMAKE_GENERATOR_TOOLSET"] = value;
    if (name == "-S") parsed.source_folder = tidy_path(value);
    if (name == "--toolchain") parsed.definitions["CMAKE_TOOLCHAIN_FILE"] = value;
    parsed.has_preset = parsed.has_preset || name == "--preset";
    parsed.is_fresh = parsed.is_fresh || name == "--fresh";
    if (const auto definition = name == "-D" ? k_definition.match(value) : std::nullopt)
      parsed.definitions[(*definition)[0]] = (*definition)[1];
  }
  const bool has_source = !parsed.source_folder.empty();
  if (!has_source && !positional.empty()) parsed.source_folder = tidy_path(positional);
  if (!parsed.build_folder.empty() || parsed.has_preset) return parsed;
  const bool names_build_folder =
      !positional.empty() && (has_source || file_status(positional / "CMakeCache.txt").type == FileType::file);
  parsed.build_folder = tidy_path(names_build_folder ? positional : ".");
  return parsed;
}

}  // namespace cudapick
