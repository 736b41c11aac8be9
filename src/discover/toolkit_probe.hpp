#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// All the facts about the toolkit of a located nvcc.
Toolkit examine_toolkit(Machine& machine, const Path& nvcc, const Path& cross_target = {});

/// Whether a folder without nvcc is what is left of a toolkit, or a part of one.
bool is_toolkit_remnant(Machine& machine, const Path& root);
Toolkit examine_remnant(Machine& machine, const Path& root);

std::optional<Version> parse_nvcc_banner(std::string_view text);

/// Fills in the components that its folders of headers and libraries hold.
void find_components(Machine& machine, Toolkit& toolkit);

}  // namespace cudapick
