#include "runtime/wheel_records.hpp"

#include <charconv>

#include "discover/python_environment.hpp"
#include "os/system.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

constexpr size_t k_most_first_modules = 60;

bool is_binary_name(std::string_view path) {
  if (path.ends_with(".so") || path.ends_with(".dll") || path.ends_with(".pyd")) return true;
  const size_t ending = path.rfind(".so.");
  return ending != std::string_view::npos && path.find_first_not_of("0123456789.", ending + 4) == std::string::npos;
}

/// Takes the text after the last comma off a line.
std::string_view take_last_field(std::string_view& line) {
  const size_t comma = line.rfind(',');
  if (comma == std::string_view::npos) return {};
  const std::string_view field = line.substr(comma + 1);
  line = line.substr(0, comma);
  return field;
}

bool is_for_another_system(const std::string& marker) {
  static const Pattern k_system(R"((?:sys_platform|platform_system) *== *['"](\w+))");
  const std::vector<Strings> systems = k_system.find_all(lowercase(marker));
  return !systems.empty() && std::ranges::none_of(systems, [](const Strings& system) {
    return system[0].starts_with(k_on_windows ? "win" : "linux");
  });
}

}  // namespace

Record parse_record(std::string_view text) {
  Record record;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    const std::string_view size = take_last_field(line);
    const std::string_view hash = take_last_field(line);
    if (line.size() > 1 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
    if (is_binary_name(line)) {
      RecordedFile& file = record.binaries.emplace_back(RecordedFile{std::string(line), std::string(hash)});
      std::from_chars(size.data(), size.data() + size.size(), file.size);
    } else if (line.ends_with(".py") && record.first_modules.size() < k_most_first_modules) {
      const auto depth = std::ranges::count(line, '/');
      if (depth <= 1 || (depth == 2 && line.ends_with("__init__.py"))) record.first_modules.emplace_back(line);
    }
  }
  return record;
}

Version Requirement::lowest() const {
  static const Pattern k_bound(R"((?:==|>=|~=)(\d{1,6}(?:\.\d{1,6})*))");
  return Version::parse(k_bound.first_group(versions)).value_or(Version{});
}

Version Requirement::pinned() const { return versions.starts_with("==") ? lowest() : Version{}; }

std::vector<Requirement> parse_requirements(std::string_view metadata) {
  static const Pattern k_line(R"((?mi)^Requires-Dist: *([\w.-]+) *(?:\[[^\]\n]*\])? *\(?([^;)\r\n]*)\)? *;?(.*))");
  std::vector<Requirement> requirements;
  for (const Strings& parts : k_line.find_all(metadata.substr(0, metadata.find("\n\n")))) {
    if (!is_for_another_system(parts[2]))
      requirements.push_back({normal_package_name(parts[0]), replaced(parts[1], " ", ""), contains(parts[2], "extra")});
  }
  return requirements;
}

bool is_older(const Version& one, const Version& other) {
  const auto length = static_cast<std::ptrdiff_t>(std::min(one.parts.size(), other.parts.size()));
  return std::lexicographical_compare(one.parts.begin(), one.parts.begin() + length, other.parts.begin(),
                                      other.parts.begin() + length);
}

}  // namespace cudapick
