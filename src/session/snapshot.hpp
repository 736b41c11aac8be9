#pragma once

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

namespace cudapick {

/// The machine as JSON, with the user's name and home folder taken out.
std::string write_snapshot(const Inventory& inventory, const Environment& environment);

/// Throws an Error that says what is wrong with the file. Nothing that it names is opened or run.
Inventory read_snapshot(const Path& file);
/// The same for its text, which messages call `name`.
Inventory parse_snapshot(std::string text, const std::string& name);

}  // namespace cudapick
