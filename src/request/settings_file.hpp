#pragma once

#include "cudapick/request.hpp"
#include "util/text.hpp"

// Project files and lock files share one format. Both may come from a stranger, so neither can name a program.
namespace cudapick {

inline constexpr std::string_view k_project_file_name = "cudapick.toml";

struct SettingsFile {
  Path path;
  /// Each at Rank::project_file, with a source such as `cudapick.toml: cuda`.
  std::vector<Setting> settings;
};

/// Throws an Error that names the line.
SettingsFile read_settings_file(const Path& file);

/// The nearest cudapick.toml, or pyproject.toml with a `[tool.cudapick]`, from a folder upwards.
std::optional<SettingsFile> find_project_file(const Path& folder);

/// The folder and all above it, nearest first.
std::vector<Path> folders_upwards(const Path& folder);

}  // namespace cudapick
