#pragma once

#include "discover/python_environment.hpp"

namespace cudapick {

bool has_python_headers(Machine& machine, const PythonEnvironment& python);
/// Names the distribution's package that has them.
std::string python_headers_remedy(const PythonEnvironment& python, const System& system);

}  // namespace cudapick
