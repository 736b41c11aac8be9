#pragma once

#include "discover/fat_binary.hpp"
#include "handover/steering.hpp"
#include "steer/command_line.hpp"
#include "steer/notes.hpp"

namespace cudapick {

/// Gives a CUDA command of nvcc or Clang that names no architecture the toolchain's. Where those were asked for, they
/// govern: the command's own targets of an asked architecture stay, missing ones are added, and the rest are dropped.
void steer_architectures(const Steering& steering, CommandLine& command, Notes& notes);

/// The code that such a command may make. Empty when it leaves that to the compiler.
GpuModule images_made_by(const CommandLine& command);

}  // namespace cudapick
