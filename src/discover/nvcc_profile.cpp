#include "discover/nvcc_profile.hpp"

#include <map>

#include "os/files.hpp"
#include "os/system.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

using Variables = std::map<std::string, std::string>;

// Far above any real profile, and far below what lines that double a value would reach.
constexpr size_t k_value_limit = 1 << 16;

std::string expanded(std::string_view text, Variables& variables) {
  std::string result;
  for (size_t start = text.find("$("); start != std::string_view::npos; start = text.find("$(")) {
    const size_t end = text.find(')', start);
    if (end == std::string_view::npos || result.size() > k_value_limit) break;
    result.append(text.substr(0, start)).append(variables[std::string(text.substr(start + 2, end - start - 2))]);
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

void add_folder(std::vector<Path>& folders, const Path& folder) {
  if (folder.is_absolute()) add_once(folders, tidy_path(folder));
}

void add_folders_after(std::string_view option, std::string_view flags, std::vector<Path>& folders) {
  const Strings words = shell_words(flags);
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == option && i + 1 < words.size()) {
      add_folder(folders, words[++i]);
    } else if (words[i].starts_with(option)) {
      add_folder(folders, words[i].substr(option.size()));
    }
  }
}

}  // namespace

NvccProfile parse_nvcc_profile(std::string_view text, const Path& here, const Path& target) {
  static const Pattern k_assignment(R"(\s*([\w-]+)\s*(\+=|=\+|\?=|=)\s*(.*?)\s*)");
  Variables variables = {{"_HERE_", here.generic_string()},
                         {"_THERE_", here.generic_string()},
                         {"_SPACE_", " "},
                         {"_NVVM_BRANCH_", "nvvm"},
                         {"_TARGET_DIR_", target.generic_string()},
                         {"_TARGET_SIZE_", target.empty() ? "64" : ""}};
  NvccProfile profile;
  for (const std::string& line : lines_of(text)) {
    const auto assignment = k_assignment.match(line);
    if (!assignment) continue;
    const std::string& name = (*assignment)[0];
    const std::string& relation = (*assignment)[1];
    const std::string value = expanded((*assignment)[2], variables);
    std::string& current = variables[name];
    if (relation == "+=") current.insert(0, value);
    if (relation == "=+") current += value;
    if (relation == "=" || (relation == "?=" && current.empty())) current = value;
    current.resize(std::min(current.size(), k_value_limit));
    if (name.ends_with("_FLAGS") && !trimmed(value).empty()) {
      profile.flag_lines.push_back(formatted("{} {} {}", name, relation, value));
    }
  }
  for (const char* name : {"INCLUDES", "SYSTEM_INCLUDES"}) {
    for (const char* option : {"-I", "-isystem"}) add_folders_after(option, variables[name], profile.include_dirs);
  }
  add_folders_after("-L", variables["LIBRARIES"], profile.library_dirs);
  add_folder(profile.tool_dirs, variables["CICC_PATH"]);
  for (const std::string& folder : split(variables["PATH"], {&k_path_separator, 1}))
    add_folder(profile.tool_dirs, folder);
  profile.libdevice_dir = tidy_path(variables["NVVMIR_LIBRARY_DIR"]);
  return profile;
}

}  // namespace cudapick
