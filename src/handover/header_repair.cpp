#include "handover/header_repair.hpp"

#include "util/pattern.hpp"

namespace cudapick {

Strings clashing_functions(std::string_view output) {
  static const Pattern k_clash(
      R"re(exception specification is incompatible with that of previous function "(\w+)"\s+\(declared at line \d+ of\s+[^\n]*math_functions\.h)re");
  Strings names;
  for (const Strings& found : k_clash.find_all(output)) add_once(names, found[0]);
  std::ranges::sort(names);
  return names;
}

std::string with_noexcept(std::string header, const Strings& functions) {
  const Pattern declaration(formatted(
      R"((?m)^((?:extern [^\n(]*|__func__\()(?:double|float)\s+(?:{})\([^()]*\))(\s*[;)]))", joined(functions, "|")));
  return declaration.replace_all(std::move(header), R"(\1 noexcept\2)");
}

}  // namespace cudapick
