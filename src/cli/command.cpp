#include "cli/command.hpp"

#include "builds/python/python_build.hpp"
#include "cli/installing.hpp"
#include "os/system.hpp"
#include "session/whole_request.hpp"

namespace cudapick::cli {
namespace {

std::vector<Subcommand>& registry() {
  static std::vector<Subcommand> commands;
  return commands;
}

}  // namespace

Registration::Registration(Subcommand command) {
  registry().insert(std::ranges::upper_bound(registry(), command.order, {}, &Subcommand::order), std::move(command));
}

std::vector<const Subcommand*> visible_commands() {
  std::vector<const Subcommand*> commands;
  for (const Subcommand& command : registry()) {
    if (!command.name.starts_with("__")) commands.push_back(&command);
  }
  return commands;
}

const Subcommand* find_command(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &Subcommand::name);
  return found == registry().end() ? nullptr : &*found;
}

std::vector<Option> all_options(const Subcommand& command) {
  std::vector<Option> options = command.options;
  if (command.picks) {
    for (const RequestKey& key : request_keys())
      options.push_back({"--" + key.name, key.value_name, key.help, key.suggestions});
    if (command.name != "install")
      options.push_back({"--install", "", "If nothing works, fetch what is missing without asking"});
  }
  append(options, {{"--refresh", "", "Look and prove again, and remember the new results"},
                   {"--no-cache", "", "Neither read nor write the cache"},
                   {"--color", "WHEN", "auto, always or never", {"auto", "always", "never"}},
                   {"-q,--quiet", "", "Print only the answer and errors"},
                   {"-h,--help", "", "Show this help"}});
  return options;
}

Option json_option() { return {"--json", "", "Print one JSON object, on failure too"}; }

Option from_option() { return {"--from", "FILE", "Use a snapshot in place of this machine; nothing is proved"}; }

std::string checked_choice(const std::string& value, const char* what, const Strings& choices) {
  std::string choice = lowercase(cleaned(value));
  if (has(choices, choice)) return choice;

  throw Error::bad_input(formatted("there is no {} named `{}`", what, value), remedy_for_slip(choice, choices));
}

std::string Invocation::value(const std::string& option) const {
  return has(option) && !options.at(option).empty() ? options.at(option).back() : "";
}

Request Invocation::request() const {
  Request request;
  for (const RequestKey& key : request_keys()) {
    if (!has(key.name)) continue;
    const std::string text = is_list_key(key.name) ? joined(options.at(key.name), ",") : value(key.name);
    // A script that passes an unset variable asks for nothing.
    if (!cleaned(text).empty() || key.value_name.empty()) request.set(key.name, text);
  }
  std::vector<Setting> unnamed = settings_of_command(operands, process_environment());
  append(unnamed, more_settings);
  for (const Setting& setting : unnamed) request.set(setting.key, setting.value, setting.origin);
  return request;
}

SessionOptions Invocation::session_options(Inheritance inheritance) {
  CacheUse cache_use = has("refresh") ? CacheUse::refresh : CacheUse::read_and_write;
  if (has("no-cache")) cache_use = CacheUse::none;
  return {process_environment(),
          own_program(),
          cache_use,
          inheritance,
          [this](const std::string& text) { console.progress(text); },
          [this](const std::string& text) { console.say(Console::printable(text)); },
          project_folder};
}

Session Invocation::session(Inheritance inheritance) {
  // Shims and launchers take no options, so they never get here.
  if (has("install")) install_unasked(*this, inheritance);
  return {request(), session_options(inheritance)};
}

}  // namespace cudapick::cli
