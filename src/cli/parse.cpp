#include "cli/parse.hpp"

namespace cudapick::cli {
namespace {

/// The index of the first word that is neither an option nor an option's value.
size_t first_operand(const Strings& arguments, const Subcommand& command) {
  const std::vector<Option> options = all_options(command);
  size_t index = 0;
  while (index < arguments.size() && arguments[index].starts_with('-') && arguments[index] != "--" &&
         arguments[index] != "-") {
    const auto takes_value = [&](const Option& option) {
      return !option.value_name.empty() && has(split(option.names, ","), arguments[index]);
    };
    index += std::ranges::any_of(options, takes_value) ? 2 : 1;
  }
  return std::min(index, arguments.size());
}

const Option* find_option(const std::vector<Option>& options, const std::string& name) {
  const auto found =
      std::ranges::find_if(options, [&](const Option& option) { return has(split(option.names, ","), name); });
  return found == options.end() ? nullptr : &*found;
}

void parse_options(const Subcommand& command, Strings arguments, Invocation& invocation) {
  const std::vector<Option> options = all_options(command);
  const std::string see_help = formatted("see `cudapick {}--help`", command.name.empty() ? "" : command.name + " ");
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string word = arguments[index];
    if (word.size() < 2 || word[0] != '-') {
      invocation.operands.push_back(word);
      continue;
    }
    const bool is_long = word[1] == '-';
    const std::string name = word.substr(0, is_long ? word.find('=') : 2);
    const std::string rest = word.substr(name.size());
    const Option* option = find_option(options, name);
    if (option == nullptr) {
      const Strings names = mapped(options, [](const Option& one) { return "--" + one.key(); });
      throw Error::bad_input(formatted("there is no option {} here", word),
                             remedy_for_slip(word.substr(0, word.find('=')), names, see_help));
    }
    Strings& values = invocation.options[option->key()];
    if (option->value_name.empty()) {
      if (rest.empty()) continue;
      if (is_long) throw Error::bad_input(formatted("{} takes no value", name), see_help);
      // `-qv` is two flags.
      arguments[index--] = "-" + rest;
    } else if (!rest.empty()) {
      values.push_back(rest.substr(is_long ? 1 : 0));
    } else if (++index < arguments.size()) {
      values.push_back(arguments[index]);
    } else {
      throw Error::bad_input(formatted("{} needs its {}", name, option->value_name), see_help);
    }
  }
}

const Subcommand& take_command(Strings& arguments) {
  const Subcommand& top = *find_command("");
  if (!arguments.empty() && arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  const auto word = arguments.begin() + static_cast<ptrdiff_t>(first_operand(arguments, top));
  if (word == arguments.end()) return top;
  if (*word == "--") throw Error::bad_input("a command line needs `run` before it", "write `cudapick run -- COMMAND`");
  const Subcommand* command = word->empty() ? nullptr : find_command(*word);
  if (command == nullptr) {
    // The word may be the value of a mistyped option, which is then the thing to report.
    Invocation unused;
    parse_options(top, {arguments.begin(), word}, unused);
    Strings names = mapped(visible_commands(), &Subcommand::name);
    std::erase(names, "");
    const std::string as_program = formatted("to run it with a toolchain, write `cudapick run -- {}`", *word);
    throw Error::bad_input(formatted("there is no command named `{}`", *word),
                           remedy_for_slip(*word, names, as_program));
  }
  arguments.erase(word);
  return *command;
}

}  // namespace

const Subcommand& parse_command_line(Strings arguments, Invocation& invocation) {
  const Subcommand& command = take_command(arguments);
  if (command.name.starts_with("__") && command.options.empty()) {
    invocation.operands = std::move(arguments);
  } else {
    auto rest = command.runs_a_command ? arguments.begin() + static_cast<ptrdiff_t>(first_operand(arguments, command))
                                       : std::ranges::find(arguments, "--");
    parse_options(command, {arguments.begin(), rest}, invocation);
    if (rest != arguments.end() && *rest == "--") ++rest;
    append(invocation.operands, {rest, arguments.end()});
  }
  if (invocation.has("help")) return command;
  const std::string usage = formatted("write `cudapick {}`", trimmed(command.name + " " + command.operands));
  if (invocation.operands.size() < command.fewest_operands)
    throw Error::bad_input(formatted("`{}` needs {}", command.name, command.operands), usage);
  if (!command.runs_a_command && invocation.operands.size() > command.most_operands) {
    throw Error::bad_input(formatted("`{}` was not expected here", invocation.operands[command.most_operands]), usage);
  }
  return command;
}

}  // namespace cudapick::cli
