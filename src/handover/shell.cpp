#include "handover/shell.hpp"

#include "os/system.hpp"
#include "os/windows/program.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

std::string fish_command(const VariableChange& change) {
  if (!change.value) return formatted("set -e {};", change.name);
  // fish splits a variable whose name ends in PATH at its colons, and joins it again for other programs.
  return formatted("set -gx {} '{}';", change.name, replaced(replaced(*change.value, "\\", "\\\\"), "'", "\\'"));
}

std::string powershell_command(const VariableChange& change) {
  if (!change.value) return formatted("Remove-Item Env:{} -ErrorAction SilentlyContinue", change.name);
  std::string value = *change.value;
  // PowerShell takes the curly quotes for single quotes too.
  for (const std::string quote : {"'", "‘", "’", "‚", "‛"}) value = replaced(value, quote, quote + quote);
  if constexpr (k_on_windows) {
    // PowerShell reads a program's output in the console's code page, so other letters are spelled as numbers.
    const std::string text = replaced(*change.value, "'", "''");
    value.clear();
    for (const char16_t unit : Path(text).u16string())
      value += unit < 0x80 ? std::string(1, static_cast<char>(unit)) : formatted("' + [char]{} + '", int{unit});
  }
  return formatted("$env:{} = '{}'", change.name, value);
}

std::string cmd_command(const VariableChange& change) {
  std::string value;
  for (const char letter : change.value.value_or("")) {
    if (letter == '\n' || letter == '%') {
      throw Error::bad_input(
          formatted("cmd cannot take the {} in {}", letter == '%' ? "'%'" : "line break", change.name),
          "use `cudapick run`");
    }
    if (has(std::string_view("^&|<>()\""), letter)) value += '^';
    value += letter;
  }
  if constexpr (k_on_windows) {
    const auto bytes = windows::in_console_code_page(value);
    if (!bytes) {
      throw Error::bad_input(formatted("the console's code page lacks a letter in {}", change.name),
                             "`chcp 65001` first, or use `cudapick run`");
    }
    return formatted("set {}={}\r", change.name, *bytes);
  }
  return formatted("set {}={}", change.name, value);
}

std::string posix_command(const VariableChange& change) {
  return change.value ? formatted("export {}={};", change.name, sh_quoted(*change.value))
                      : formatted("unset {};", change.name);
}

}  // namespace

const Strings& shell_names() {
  static const Strings k_names = {"bash", "zsh", "sh", "fish", "powershell", "cmd"};
  return k_names;
}

std::vector<VariableChange> differences(const Environment& from, const Environment& to) {
  std::vector<VariableChange> changes;
  for (const auto& [name, value] : from) {
    if (!to.contains(name)) changes.push_back({name});
  }
  for (const auto& [name, value] : to) {
    if (!from.contains(name) || from.at(name) != value) changes.push_back({name, value});
  }
  return changes;
}

std::string shell_commands(const std::string& shell, const std::vector<VariableChange>& changes) {
  auto* command = posix_command;
  if (shell == "fish") command = fish_command;
  if (shell == "powershell") command = powershell_command;
  if (shell == "cmd") command = cmd_command;
  std::string text;
  for (const VariableChange& change : changes) text += command(change) + "\n";
  return text;
}

}  // namespace cudapick
