#include "request/lock_update.hpp"

#include "os/files.hpp"
#include "request/keys.hpp"
#include "request/needs.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

std::string key_of_line(const std::string& line) {
  static const Pattern k_key(R"(^\s*["']?([\w-]+)["']?\s*=)");
  return lowercase(k_key.first_group(line));
}

/// No value of a lock holds a `#`.
std::string comment_of_line(const std::string& line) {
  static const Pattern k_comment(R"(([ \t]*#.*))");
  return k_comment.first_group(line);
}

std::vector<Setting> libraries_to_keep(const Setting& held, const Request& request) {
  const auto is_projects = [](const Setting& setting) { return setting.origin.rank == Rank::project_file; };
  // A project's list is whole: what has been taken out of it is no longer wanted.
  if (std::ranges::any_of(request.all("with"), is_projects)) return {};
  const Strings asked = mapped(parse_needs(request).libraries, &LibraryNeed::name);
  std::vector<Setting> kept;
  for (const LibraryNeed& need : parse_needs({{held}}).libraries) {
    if (!has(asked, need.name)) kept.push_back({held.key, need.name + (need.is_static ? ":static" : "")});
  }
  return kept;
}

}  // namespace

std::vector<Setting> settings_to_keep(const Path& lock, const Request& request) try {
  std::vector<Setting> kept;
  if (!is_file(lock)) return kept;
  for (const Setting& held : read_settings_file(lock).settings) {
    if (held.key == "with") append(kept, libraries_to_keep(held, request));
    if ((held.key == "arch" || held.key == "std") && request.strongest(held.key) == nullptr) kept.push_back(held);
  }
  return kept;
} catch (const Error&) {
  // Such as one with a merge conflict, which locking again is there to mend.
  return {};
}

std::string updated_lock(const std::string& earlier, const std::string& fresh) {
  const Strings fresh_lines = lines_of(fresh);
  const Strings known_keys = mapped(request_keys(), &RequestKey::name);
  Strings own_keys = mapped(fresh_lines, key_of_line);
  append(own_keys, {"arch", "std"});
  Strings unwritten = filtered(fresh_lines, [](const std::string& line) { return !key_of_line(line).empty(); });
  std::string text = fresh_lines.at(0) + "\n";
  bool is_in_other_list = false;
  Strings lines = split_exactly(earlier, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  for (const std::string& line : lines) {
    if (line.starts_with("# Written by `cudapick lock`")) continue;
    const std::string key = key_of_line(line);
    const std::string comment = comment_of_line(line);
    const std::string value = line.substr(0, line.size() - comment.size());
    if (is_in_other_list || (has(known_keys, key) && !has(own_keys, key))) {
      is_in_other_list = (is_in_other_list || contains(value, "[")) && !contains(value, "]");
      text += line + "\n";
    } else if (const auto own = std::ranges::find(unwritten, key, key_of_line); own != unwritten.end()) {
      text += *own + comment + "\n";
      unwritten.erase(own);
    } else if (!comment.empty() || trimmed(line).empty()) {
      text += comment + "\n";
    }
  }
  for (const std::string& line : unwritten) text += line + "\n";
  return text;
}

}  // namespace cudapick
