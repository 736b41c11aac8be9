#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// The C++ compiler that an MPI wrapper runs now. Empty for any other program, and for a wrapper that cannot be made
/// to run another: that one is a compiler like the rest.
Path compiler_under_mpi_wrapper(Machine& machine, const Path& program);

}  // namespace cudapick
