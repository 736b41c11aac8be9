#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Adds the compiler that a command such as `make CXX=aarch64-linux-gnu-g++` names, which outranks the variable there.
Request request_from_assignments(Machine& machine, Request request, const Strings& words);

}  // namespace cudapick
