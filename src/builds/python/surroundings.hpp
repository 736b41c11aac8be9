#pragma once

#include "builds/python/command.hpp"
#include "discover/python_environment.hpp"

// The environment, project and settings that a Python command will use.
namespace cudapick {

/// What the command adds to a request: its environment, and the lock file that it installs from.
std::vector<Setting> settings_of_python_command(Machine& machine, const PythonCommand& command);

/// Where the command's relative paths start.
Path working_folder(Machine& machine, const PythonCommand& command);
/// The folder of the pyproject.toml that uv will read; empty when there is none.
Path uv_project_folder(Machine& machine, const PythonCommand& command);

/// From the nearest uv.toml or pyproject.toml, then the user's and the system's uv.toml. `cache_dir` is absolute.
PythonProject uv_settings(Machine& machine, const PythonCommand& command);
/// From pip's variable for that option, else from its configuration files.
std::optional<std::string> pip_setting(Machine& machine, const std::optional<PythonEnvironment>& python,
                                       const std::string& option);
/// As pip and uv read a switch.
bool means_yes(const std::string& value);

}  // namespace cudapick
