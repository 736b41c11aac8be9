#pragma once

#include "handover/steering.hpp"
#include "steer/command_line.hpp"
#include "steer/notes.hpp"

namespace cudapick {

/// Says why a compiler that a build names cannot serve nvcc. Empty when it can, or when cudapick cannot judge it.
using HostJudge = std::function<std::string(const std::string& compiler)>;

/// What the launcher runs for a call of nvcc.
Command steer_nvcc(Machine& machine, const Steering& steering, Command call, const HostJudge& why_not, Notes& notes);

}  // namespace cudapick
