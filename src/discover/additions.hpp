#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"

// A toolkit can be completed with components that lie elsewhere: a framework's wheels, and what `install` added.
namespace cudapick {

void complete_toolkits(Machine& machine, const Needs& needs, std::vector<Toolkit>& toolkits);

/// The components that came from outside the toolkit.
std::vector<Library> added_components(const Toolkit& toolkit);

/// The prefixes in the store that hold such an addition.
std::vector<Path> installed_additions(Machine& machine, const std::string& name, const Version& release);

/// The name in the store of a component for one CUDA release.
std::string addition_name(const std::string& component, const Version& release);

}  // namespace cudapick
