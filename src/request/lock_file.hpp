#pragma once

#include "cudapick/toolchain.hpp"
#include "request/needs.hpp"
#include "request/settings_file.hpp"

namespace cudapick {

inline constexpr std::string_view k_lock_file_name = "cudapick.lock";

inline bool is_from_lock(const Setting& setting) { return setting.origin.via == Via::lock_file; }

/// The toolchain's exact versions, with the architectures and the standard if they were asked for. No paths.
std::string lock_text(const Toolchain& toolchain, const Needs& needs);

/// Where `lock` writes: beside the project file, or else in the folder itself.
Path lock_destination(const Path& folder);

/// The lock beside the project file; without a project file, the nearest from the folder upwards. May be empty.
Path find_lock_file(const Path& folder, const std::optional<SettingsFile>& project);

/// A lock's versions as settings that outrank all others.
std::vector<Setting> read_lock_file(const Path& file);

/// Throws an Error that lists where the rest of a request contradicts the lock's settings in it.
void check_against_lock(const Request& request);

}  // namespace cudapick
