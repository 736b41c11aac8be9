#pragma once

#include <string>

// Commands for a message to suggest, in the system's usual shell: a POSIX one, or PowerShell.
namespace cudapick {

std::string unset_hint(const std::string& variable);
std::string set_hint(const std::string& variable, const std::string& value);

}  // namespace cudapick
