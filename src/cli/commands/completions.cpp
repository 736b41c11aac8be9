#include "cli/command.hpp"
#include "util/quoting.hpp"

namespace cudapick::cli {
namespace {

const Strings k_shells = {"bash", "zsh", "fish"};

Strings command_names() {
  Strings names = mapped(visible_commands(), &Subcommand::name);
  std::erase(names, "");
  return names;
}

Strings operand_words(const Subcommand& command) {
  return command.name.empty() ? command_names() : command.operand_suggestions;
}

constexpr std::string_view k_bash_completion =
#include "cli/commands/completion.bash.inc"
    ;

std::string bash_script() {
  std::string script = "declare -gA _cudapick_words=(\n";
  const auto offer = [&](const std::string& place, const Strings& words) {
    script += formatted("  ['{}']={}\n", place, sh_quoted(joined(words, " ")));
  };
  for (const Subcommand* command : visible_commands()) {
    Strings words = operand_words(*command);
    for (const Option& option : all_options(*command)) {
      for (const std::string& name : split(option.names, ",")) {
        words.push_back(name);
        if (!option.value_name.empty()) offer(command->name + ":" + name, option.suggestions);
      }
    }
    offer(command->name + ":", words);
  }
  return script + ")\n" + std::string(k_bash_completion);
}

std::string zsh_script() {
  const auto offer = [](const Strings& words) {
    return words.empty() ? "_files" : formatted("({})", joined(words, " "));
  };
  std::string cases;
  for (const Subcommand* command : visible_commands()) {
    Strings specifications;
    for (const Option& option : all_options(*command)) {
      const std::string help = replaced(replaced(replaced(option.help, ":", "\\:"), "[", "\\["), "]", "\\]");
      const std::string value =
          option.value_name.empty() ? "" : formatted(":{}:{}", option.value_name, offer(option.suggestions));
      for (const std::string& name : split(option.names, ","))
        specifications.push_back(formatted("{}[{}]{}", name, help, value));
    }
    if (!command->name.empty()) specifications.emplace_back("1:command:");
    specifications.push_back(command->runs_a_command ? "*:::command:_normal"
                                                     : "*:operand:" + offer(operand_words(*command)));
    cases += formatted("    {}) _arguments -S {} ;;\n", sh_quoted(command->name), sh_command(specifications));
  }
  return formatted(R"(#compdef cudapick
_cudapick() {{
  case ${{${{words[2,CURRENT-1]}}[(r)({})]}} in
{}  esac
}}
if [[ $funcstack[1] == _cudapick ]]; then _cudapick "$@"; else compdef _cudapick cudapick; fi
)",
                   joined(command_names(), "|"), cases);
}

std::string fish_script() {
  const auto quoted = [](const std::string& text) { return "'" + replaced(text, "'", "\\'") + "'"; };
  std::string script;
  for (const Subcommand* command : visible_commands()) {
    const std::string start =
        "complete -c cudapick -n " +
        quoted(command->name.empty() ? "__fish_use_subcommand" : "__fish_seen_subcommand_from " + command->name);
    if (!command->name.empty())
      script += formatted("complete -c cudapick -n __fish_use_subcommand -f -a {} -d {}\n", command->name,
                          quoted(command->summary));
    if (!command->operand_suggestions.empty())
      script += formatted("{} -f -a {}\n", start, quoted(joined(command->operand_suggestions, " ")));
    for (const Option& option : all_options(*command)) {
      const std::string value =
          option.suggestions.empty() ? " -r" : " -x -a " + quoted(joined(option.suggestions, " "));
      script += formatted("{} -l {}{} -d {}\n", start, option.key(), option.value_name.empty() ? "" : value,
                          quoted(option.help));
    }
  }
  return script;
}

int completions(Invocation& invocation) {
  const std::string shell = checked_choice(invocation.operands[0], "shell", k_shells);
  const std::map<std::string, std::string (*)()> scripts = {
      {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
  invocation.console.answer(scripts.at(shell)());
  return 0;
}

const Registration k_completions({
    .name = "completions",
    .order = 100,
    .summary = "Print a completion script for a shell",
    .operands = "bash|zsh|fish",
    .fewest_operands = 1,
    .most_operands = 1,
    .operand_suggestions = k_shells,
    .examples = {{"source <(cudapick completions bash)", "in ~/.bashrc; the same for zsh"},
                 {"cudapick completions fish | source", "in config.fish"}},
    .run = completions,
});

}  // namespace
}  // namespace cudapick::cli
