#include "machine/typed_path.hpp"

#include "os/system.hpp"

namespace cudapick {
namespace {

Path expanded(Machine& machine, std::string_view piece) {
  const std::string text = cleaned(piece);
  if (text == "~" || text.starts_with("~/")) return tidy_path(machine.home().string() + text.substr(1));
  // The same relative path means another place in another folder.
  if (!Path(text).is_absolute()) machine.real(".");
  return tidy_path(text);
}

}  // namespace

std::vector<Path> typed_paths(Machine& machine, std::string_view value) {
  const std::string text = cleaned(value);
  if (text.empty()) return {};
  if (const Path whole = expanded(machine, text); machine.exists(whole)) return {whole};
  std::vector<Path> paths;
  for (const std::string& piece : split(text, std::string{k_path_separator, ';'})) {
    if (!cleaned(piece).empty()) add_once(paths, expanded(machine, piece));
  }
  return paths;
}

Path without_subfolder(const Path& path) {
  if constexpr (k_on_windows) {
    static const Pattern k_subfolder(R"((?i)\\(bin|include|lib)(\\\d+\.\d+)?(\\x64|\\x86_64)?$)");
    return k_subfolder.replace_all(path.string(), "");
  }
  return has(Strings{"bin", "include", "lib", "lib64"}, path.filename()) ? path.parent_path() : path;
}

Strings typed_command(Machine& machine, std::string_view value) {
  const std::string text = cleaned(value);
  const bool is_one_path = Path(text).has_parent_path() && machine.exists(expanded(machine, text));
  Strings words =
      is_one_path ? Strings{text} : shell_words(replaced(k_on_windows ? replaced(text, "\\", "/") : text, ";", " "));
  while (words.size() > 1 && is_compiler_launcher(words[0])) words.erase(words.begin());
  if (!words.empty() && Path(words[0]).has_parent_path()) words[0] = expanded(machine, words[0]).string();
  return words;
}

bool is_compiler_launcher(const Path& program) {
  return has(Strings{"ccache", "sccache", "distcc", "icecc", "buildcache"}, program.stem());
}

Path program_behind_launchers(Machine& machine, const std::string& name) {
  for (const Path& program : machine.programs(name)) {
    if (!is_compiler_launcher(machine.real(program))) return program;
  }
  return {};
}

}  // namespace cudapick
