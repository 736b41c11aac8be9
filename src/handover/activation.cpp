#include "handover/activation.hpp"

#include "codec/json.hpp"
#include "handover/handover.hpp"
#include "os/shell_hints.hpp"
#include "os/system.hpp"
#include "preload/names.hpp"

namespace cudapick {
namespace {

const std::string k_state = "CUDAPICK_STATE";

/// cmd takes no line longer than 8191 characters, so on Windows a long state goes on in CUDAPICK_STATE_2 and so on.
constexpr size_t k_longest_piece = k_on_windows ? 3000 : std::string::npos;

std::string piece_name(int number) { return number == 1 ? k_state : formatted("{}_{}", k_state, number); }

/// Of a list, only the leading part that differs is kept, since a PATH can be long.
struct Record {
  std::optional<std::string> before;
  std::optional<std::string> after;
  char separator = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, before, after, separator)

Record record_of(const Environment& own, const VariableChange& change) {
  Record record{std::nullopt, change.value, change.separator};
  if (own.contains(change.name)) record.before = own.at(change.name);
  if (change.separator == 0 || !record.before || !record.after) return record;
  Strings before = split_exactly(*record.before, change.separator);
  Strings after = split_exactly(*record.after, change.separator);
  // One common entry stays, to mark the place.
  while (before.size() > 1 && after.size() > 1 && before.back() == after.back() &&
         before.end()[-2] == after.end()[-2]) {
    before.pop_back();
    after.pop_back();
  }
  const std::string separator(1, change.separator);
  return {joined(before, separator), joined(after, separator), change.separator};
}

/// Takes our entries out of a list that the user may have added to since.
std::string undone_list(const std::string& current, const Record& record) {
  const auto entries = [&](const std::optional<std::string>& list) {
    return list ? split_exactly(*list, record.separator) : Strings();
  };
  const Strings before = entries(record.before);
  const Strings after = entries(record.after);
  Strings list = entries(current);
  const auto ours = std::search(list.begin(), list.end(), after.begin(), after.end());
  if (!after.empty() && ours != list.end()) {
    list.insert(list.erase(ours, ours + std::ssize(after)), before.begin(), before.end());
  } else {
    std::erase_if(list, [&](const std::string& entry) { return has(after, entry) && !has(before, entry); });
  }
  return joined(list, {&record.separator, 1});
}

}  // namespace

Environment activated(const Environment& own, const Handover& handover, const Request& request) {
  Json records = Json::object();
  for (const VariableChange& change : handover.variables) records[change.name] = record_of(own, change);
  Environment environment = with_changes(own, handover.variables);
  // A piece must not end inside a letter, so there each is escaped.
  std::string state =
      Json{{"request", request}, {"variables", records}}.dump(-1, ' ', k_on_windows, Json::error_handler_t::replace);
  for (int number = 1; !state.empty(); ++number) {
    environment[piece_name(number)] = state.substr(0, k_longest_piece);
    state.erase(0, k_longest_piece);
  }
  return environment;
}

Environment without_watcher(Environment environment) {
  const Strings setting = split_exactly(value_of(environment, k_watch_variable), '|');
  for (const char* name : {k_watch_variable, k_step_variable, k_steered_variable, k_stood_in_variable})
    environment.erase(name);
  if (setting.size() < 2) return environment;
  for (const auto& [name, entry] : {std::pair{"LD_PRELOAD", setting[1]}, {"ASAN_OPTIONS", k_asan_option}}) {
    Strings entries = split(value_of(environment, name), ":");
    if (const auto ours = std::ranges::find(entries, entry); ours != entries.end()) entries.erase(ours);
    environment = with_changes(std::move(environment),
                               {{name, entries.empty() ? std::nullopt : std::optional(joined(entries, ":"))}});
  }
  return environment;
}

Deactivated deactivated(Environment environment) {
  environment = without_watcher(std::move(environment));
  std::string text;
  for (int number = 1; environment.contains(piece_name(number)); ++number)
    text += environment.extract(piece_name(number)).mapped();
  Deactivated result{std::move(environment)};
  if (text.empty()) return result;
  std::map<std::string, Record> records;
  try {
    const Json state = Json::parse(text);
    state.at("request").get_to(result.request);
    state.at("variables").get_to(records);
  } catch (const Json::exception&) {
    throw Error::bad_input(k_state + " is damaged; cudapick alone should set it",
                           formatted("`{}`, or open a new shell", unset_hint(k_state)));
  }
  for (const auto& [name, record] : records) {
    const bool is_set = result.environment.contains(name);
    const std::string current = value_of(result.environment, name);
    std::optional<std::string> value = record.before;
    if (is_set != record.after.has_value() || current != record.after.value_or("")) {
      if (record.separator == 0) result.overridden.push_back(name);
      if (record.separator == 0 || !is_set) continue;
      value = undone_list(current, record);
    }
    result.environment = with_changes(std::move(result.environment), {{name, value}});
  }
  return result;
}

}  // namespace cudapick
