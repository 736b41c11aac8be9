#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// The system with the glibc and the libstdc++ that its programs get. Only a snapshot needs them.
System with_c_libraries(Machine& machine, System system);

}  // namespace cudapick
