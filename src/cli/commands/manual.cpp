#include "cli/command.hpp"
#include "session/whole_request.hpp"

// The man page, from the same table as the help.
namespace cudapick::cli {
namespace {

std::string roff(const std::string& text) { return "\\&" + replaced(replaced(text, "\\", "\\e"), "-", "\\-"); }

std::string item(const std::string& term, const std::string& text) {
  return formatted(".TP\n\\fB{}\\fR\n{}\n", roff(std::string(trimmed(term))), roff(text));
}

std::string option_items(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options)
    text += item(replaced(option.names, ",", ", ") + " " + option.value_name, option.help);
  return text;
}

int manual(Invocation& invocation) {
  std::string page = formatted(".TH CUDAPICK 1 \"\" \"cudapick {}\"\n", CUDAPICK_VERSION) +
                     ".SH NAME\ncudapick \\- pick, prove and hand over a CUDA toolchain\n"
                     ".SH SYNOPSIS\n.B cudapick\n[COMMAND] [OPTIONS]\n.SH COMMANDS\n";
  for (const Subcommand* command : visible_commands()) {
    page +=
        formatted(".SS {}\n{}.{}\n{}", roff(formatted("cudapick {} {}", command->name, command->operands)),
                  roff(command->summary), command->picks ? " Takes the request." : "", option_items(command->options));
    if (!command->examples.empty()) page += ".PP\nExamples:\n";
    for (const Strings& example : command->examples) page += item(example.front(), example.back());
  }
  page += ".SH THE REQUEST\nEach of these has a variable too: \\-\\-cuda has CUDAPICK_CUDA.\n";
  for (const RequestKey& key : request_keys()) page += item(formatted("--{} {}", key.name, key.value_name), key.help);
  page += ".SH OPTIONS OF ALL COMMANDS\n" + option_items(all_options({})) + ".SH EXIT STATUS\n" + item("0", "Done") +
          item("1", "No toolchain works, or doctor or audit found an error") +
          item("2", "Bad usage or unreadable input") + item("3", "An internal error") + ".SH FILES\n" +
          item("~/.cache/cudapick", "Remembered answers; CUDAPICK_CACHE_DIR names another folder") +
          item("~/.local/share/cudapick", "What build folders go on using; CUDAPICK_DATA_DIR names another folder");
  invocation.console.answer(page);
  return 0;
}

const Registration k_manual({.name = "__manual", .run = manual});

}  // namespace
}  // namespace cudapick::cli
