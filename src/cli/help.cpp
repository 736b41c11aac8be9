#include "cli/help.hpp"

namespace cudapick::cli {

std::string help_text(const Subcommand& command, const Console& console) {
  std::string text = command.summary + ".\n";
  const auto add_section = [&](const char* heading, const std::vector<Strings>& rows) {
    if (!rows.empty())
      text +=
          formatted("\n{}\n  {}\n", console.paint(Stream::output, Style::bold, heading), joined(aligned(rows), "\n  "));
  };
  const bool is_top = command.name.empty();
  add_section("Usage:", {{is_top ? "cudapick [COMMAND] [OPTIONS]"
                                 : formatted("cudapick {} [OPTIONS] {}", command.name, command.operands)}});
  add_section("Examples:", command.examples);

  std::vector<Strings> commands;
  for (const Subcommand* other : visible_commands()) {
    if (is_top && !other->name.empty()) commands.push_back({other->name, other->summary});
  }
  add_section("Commands:", commands);
  add_section("Options:", mapped(all_options(command), [](const Option& option) {
                return Strings{replaced(option.names, ",", ", ") + " " + option.value_name, option.help};
              }));
  if (command.picks)
    text += "\nThe request can also be made with variables: CUDAPICK_CUDA, CUDAPICK_HOST, CUDAPICK_WITH and so on.\n";
  if (is_top) text += "`cudapick COMMAND --help` tells more about a command.\n";
  return text;
}

}  // namespace cudapick::cli
