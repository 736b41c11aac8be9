#pragma once

#include <map>

#include "cli/console.hpp"
#include "session/session.hpp"

namespace cudapick::cli {

struct Option {
  /// `--shell`, or `-v,--verbose`.
  std::string names;
  /// Empty for an option that takes no value.
  std::string value_name;
  std::string help;
  Strings suggestions;

  /// `verbose`
  [[nodiscard]] std::string key() const { return names.substr(names.rfind("--") + 2); }
};

/// What the user typed, sorted out.
struct Invocation {
  std::map<std::string, Strings> options;
  Strings operands;
  Console console;
  /// Where the user's command says that its project lies.
  Path project_folder;
  /// What a command adds to the request by itself.
  std::vector<Setting> more_settings;

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
  /// The last value given; empty when there is none.
  [[nodiscard]] std::string value(const std::string& option) const;
  /// The request's flags.
  [[nodiscard]] Request request() const;
  SessionOptions session_options(Inheritance inheritance = Inheritance::defaults);
  /// With `--install`, what is missing is fetched first.
  Session session(Inheritance inheritance = Inheritance::defaults);
};

/// Help, parsing and completions are all made from this.
struct Subcommand {
  /// Empty for `cudapick` by itself. One that starts with `__` is called only by cudapick's own scripts.
  std::string name;
  /// Its place in the list of commands.
  int order = 0;
  std::string summary;
  /// As the usage line shows them.
  std::string operands;
  size_t fewest_operands = 0;
  size_t most_operands = 0;
  Strings operand_suggestions;
  /// Its first operand starts a command line of the user's.
  bool runs_a_command = false;
  /// It takes the request's flags.
  bool picks = false;
  std::vector<Option> options;
  /// Command lines, each with what it does.
  std::vector<Strings> examples;
  /// Returns the exit status.
  std::function<int(Invocation&)> run;
};

/// Each command's file defines one of these.
struct Registration {
  explicit Registration(Subcommand command);
};

/// In their order, without the hidden ones.
std::vector<const Subcommand*> visible_commands();
const Subcommand* find_command(std::string_view name);
/// Its own options, then the request's if it picks, then those of all commands.
std::vector<Option> all_options(const Subcommand& command);

Option json_option();
Option from_option();

/// The choice that a value names, in any letter case. Throws an Error that offers the nearest.
std::string checked_choice(const std::string& value, const char* what, const Strings& choices);

}  // namespace cudapick::cli
