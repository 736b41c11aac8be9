#include "discover/host_config.hpp"

#include "util/pattern.hpp"

namespace cudapick {

CompilerBounds bounds_in_host_config(std::string_view header, Family family) {
  static const Pattern k_condition(R"(\s*#\s*(?:el)?if\b.*)");
  static const Pattern k_refusal(R"(\s*#\s*error\b.*?unsupported (GNU|clang|Microsoft Visual Studio) version.*)");
  static const Pattern k_comparison(R"((__GNUC__|__clang_major__|_MSC_VER)\s*(>=|>|<=|<)\s*(\d+))");
  static const std::map<Family, std::string> k_vendors = {
      {Family::gcc, "GNU"}, {Family::clang, "clang"}, {Family::msvc, "Microsoft"}};
  const std::string& vendor = k_vendors.at(family);

  CompilerBounds bounds;
  std::string condition;
  for (const std::string& line : lines_of(without_comments(replaced(header, "\\\n", " ")))) {
    if (k_condition.matches(line)) condition = line;
    // The messages name versions that the conditions do not always keep to, so only the conditions are read.
    if (!k_refusal.first_group(line).starts_with(vendor)) continue;
    for (const Strings& comparison : k_comparison.find_all(condition)) {
      const std::string& relation = comparison[1];
      const auto number = parse_number(comparison[2]);
      if (!number || *number > 1'000'000) continue;
      if (relation[0] == '>') bounds.highest = *number - (relation == ">=" ? 1 : 0);
      if (relation[0] == '<') bounds.lowest = *number + (relation == "<=" ? 1 : 0);
    }
  }
  return bounds;
}

}  // namespace cudapick
