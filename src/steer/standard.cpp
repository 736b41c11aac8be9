#include "steer/standard.hpp"

#include "os/system.hpp"
#include "steer/torch_includes.hpp"

namespace cudapick {

void steer_standard(const Environment& environment, CommandLine& command, Notes& notes) {
  const auto lowest = parse_number(value_of(environment, k_lowest_standard_variable));
  const auto names_torch = [](const Argument& argument) { return contains(argument.value, "/torch/include"); };
  if (!lowest || std::ranges::none_of(command.arguments(), names_torch)) return;
  static const Pattern k_standard(R"((?:^|std=)(?:c|gnu)(\+\+(\w\w)))");
  static const std::map<std::string, int> k_years = {{"98", 0},  {"0x", 11}, {"1y", 14}, {"1z", 17},
                                                     {"2a", 20}, {"2b", 23}, {"2c", 26}};
  for (const Argument& argument : command.arguments()) {
    if (!contains(argument.option, "-std") && argument.option != "-Xcompiler") continue;
    const auto named = k_standard.find(argument.value);
    if (!named) continue;
    const std::string& year = (*named)[1];
    if ((k_years.contains(year) ? k_years.at(year) : parse_number(year).value_or(*lowest)) >= *lowest) continue;
    // A file that does without torch may not compile under the newer standard.
    if (!may_include_torch(command)) return;
    command.replace(argument, (*named)[0], formatted("++{}", *lowest));
    notes.replacements.insert(formatted("-std=c++{} was raised to c++{}, which torch's headers need", year, *lowest));
  }
}

}  // namespace cudapick
