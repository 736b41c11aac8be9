#pragma once

#include "discover/framework.hpp"

namespace cudapick {

/// Keys of settings that only a command makes: the uv.lock that it installs from, and each extra or group that it
/// takes.
inline constexpr const char* k_python_lock_key = "python-lock";
inline constexpr const char* k_python_extra_key = "python-extra";

/// The framework that the command will install from uv.lock. Nothing when there is none, or `installed` is that one.
/// Throws an Error when the lock holds several, and nothing tells which is meant.
std::optional<Framework> locked_framework(Machine& machine, const Needs& needs, const FrameworkKind& kind,
                                          const std::optional<Framework>& installed);

/// 12.8 for `nvidia-cuda-runtime-cu12` 12.8.90. Unknown for any other package.
Version release_of_runtime_wheel(const std::string& name, const std::string& version);

}  // namespace cudapick
