#pragma once

#include <set>

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

namespace cudapick {

using MechanismKinds = std::set<MechanismKind>;

/// As `--disable` takes them, in the order of MechanismKind.
const Strings& mechanism_names();
const std::string& name_of(MechanismKind kind);
std::optional<MechanismKind> mechanism_named(std::string_view name);

}  // namespace cudapick
