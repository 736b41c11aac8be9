#include "resolve/remedies.hpp"

#include "catalog/distributions.hpp"

namespace cudapick {
std::string gcc_install_command(const System& system, const Toolkit& toolkit, const std::vector<Compiler>& installed) {
  const GccOffer* offer = gcc_offer(system);
  if (offer == nullptr) return "";
  for (int major = offer->newest; major >= offer->oldest; --major) {
    const bool is_there = std::ranges::any_of(installed, [&](const Compiler& compiler) {
      return compiler.family == Family::gcc && compiler.version.major() == major && compiler.defects.empty();
    });
    if (toolkit.gcc.admits(major) && !is_there)
      return package_family(system)->install + " " + replaced(offer->package, "{}", std::to_string(major));
  }
  return "";
}

std::string toolkit_install_command(const System& system) {
  const PackageFamily* family = package_family(system);
  return family == nullptr || family->own_toolkit.empty() ? "" : family->install + " " + family->own_toolkit;
}

std::string install_remedy(const std::string& what, const std::string& system_command, const std::string& flags) {
  const std::string own = formatted("`cudapick install{}{}`", flags.empty() ? "" : " ", flags);
  if (system_command.empty()) return formatted("install {} with {}", what, own);
  return formatted("install {} with `{}`, or without root with {}", what, system_command, own);
}

}  // namespace cudapick
