#include "session/snapshot.hpp"

#include "codec/json.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "os/user_text.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

constexpr int k_snapshot_format = 1;
constexpr size_t k_size_limit = 32 << 20;
constexpr int k_depth_limit = 16;
constexpr size_t k_value_limit = 1'000'000;
/// Every toolkit may be compared with every compiler.
constexpr size_t k_part_limit = 1000;

void anonymise(Json& json, const std::function<std::string(std::string)>& scrub) {
  if (json.is_string()) json = scrub(json.get<std::string>());
  if (!json.is_structured()) return;
  for (Json& inner : json) anonymise(inner, scrub);
}

/// As it is copied out of a bug report.
std::string without_fence(std::string text) {
  static const Pattern k_fence(R"(^\s*```\w*|```\s*$)");
  return trimmed(text).starts_with("```") ? k_fence.replace_all(std::move(text), "") : text;
}

Json parse_within_limits(const std::string& text, const std::function<Error(const std::string&)>& refusal) {
  // The parser's own callback takes quadratic time on long arrays, so the brackets are counted here.
  int depth = 0;
  size_t values = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (in_string && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      if (text[i] == '[' || text[i] == '{') ++depth;
      if (text[i] == ']' || text[i] == '}') --depth;
      values += text[i] == ',' ? 1 : 0;
    }
    if (depth > k_depth_limit) throw refusal(formatted("it is nested more than {} deep", k_depth_limit));
    if (values > k_value_limit) throw refusal("it holds more than a million values");
  }
  return Json::parse(text);
}

}  // namespace

std::string write_snapshot(const Inventory& inventory, const Environment& environment) {
  const Path home = tidy_path(value_of(environment, k_on_windows ? "USERPROFILE" : "HOME"));
  Strings homes;
  Strings names = {value_of(environment, k_on_windows ? "USERNAME" : "USER"), value_of(environment, "LOGNAME"),
                   home.filename().string()};
  for (const Path& spelling : {home, real_path(home)}) {
    if (spelling.has_relative_path()) homes.push_back(Pattern::escaped(spelling.string()));
  }
  // These are also the names of folders that say what a path is.
  std::erase_if(names, [](const std::string& name) {
    return has(Strings{"", "root", "home", "cuda", "nvidia", "conda"}, name);
  });
  const Pattern home_pattern(formatted(R"((^|[\s`=:])(?:{})\b)", joined(homes, "|")));
  const Pattern name_pattern(formatted(R"(([\\/_-])(?:{})\b)", joined(mapped(names, Pattern::escaped), "|")));

  Json machine = inventory;
  anonymise(machine, [&](std::string text) {
    if (!homes.empty()) text = home_pattern.replace_all(std::move(text), R"(\1/home/user)");
    return names.empty() ? text : name_pattern.replace_all(std::move(text), R"(\1user)");
  });
  return json_text({{"schema", k_snapshot_format}, {"cudapick", CUDAPICK_VERSION}, {"machine", machine}}) + "\n";
}

Inventory read_snapshot(const Path& file) { return parse_snapshot(read_user_text(file, k_size_limit), file.string()); }

Inventory parse_snapshot(std::string text, const std::string& name) {
  const auto refusal = [&](const std::string& reason) {
    return Error::bad_input(formatted("{} is not a snapshot: {}", name, reason),
                            "make one with `cudapick snapshot > FILE`");
  };
  try {
    const Json json = parse_within_limits(without_fence(std::move(text)), refusal);
    if (!json.is_object() || !json.contains("machine")) throw refusal("it has no \"machine\"");
    if (json.at("schema").get<int>() > k_snapshot_format) {
      throw Error::bad_input(formatted("{} was made by a newer cudapick", name), "upgrade cudapick to read it");
    }
    auto machine = json.at("machine").get<Inventory>();
    if (std::max({machine.toolkits.size(), machine.compilers.size(), machine.libraries.size()}) > k_part_limit)
      throw refusal(formatted("it lists more than {} parts of one kind", k_part_limit));
    return machine;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw refusal(std::string(message.substr(message.find("] ") + 2, 200)));
  }
}

}  // namespace cudapick
