#pragma once

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

namespace cudapick {

const Strings& shell_names();

/// What turns one environment into the other.
std::vector<VariableChange> differences(const Environment& from, const Environment& to);

/// The changes as commands of one of those shells. Throws when the shell has no way to spell a value.
std::string shell_commands(const std::string& shell, const std::vector<VariableChange>& changes);

}  // namespace cudapick
