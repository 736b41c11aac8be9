#pragma once

#include "machine/machine.hpp"
#include "request/needs.hpp"

// Builds for another processor.
namespace cudapick {

/// The processor that the request, or a compiler that it names, builds for. Empty for this machine's own.
std::string find_cross_processor_asked(Machine& machine, const Needs& needs, const std::optional<Compiler>& project);

/// Judges every part anew for that processor: its compilers become sound, and toolkits show their folders for it.
void examine_for_processor(Machine& machine, const Needs& needs, Inventory& inventory);

/// The command that starts a cross toolchain's programs here. Empty where there is no emulator.
Strings emulator_for(Machine& machine, const Toolchain& toolchain);

}  // namespace cudapick
