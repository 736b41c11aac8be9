#pragma once

#include <map>
#include <string>

namespace cudapick::windows {

/// Texts and numbers by their names in capitals, with variables expanded. Subkeys are names that end in `\`.
using RegistryKey = std::map<std::string, std::string>;

/// `key` starts with `HKLM\` or `HKCU\`. One that is missing is empty.
RegistryKey read_registry(const std::string& key);
std::string registry_digest(const RegistryKey& key);

}  // namespace cudapick::windows
