#pragma once

#include "builds/python/surroundings.hpp"

// pip and uv reuse a wheel that they built, whatever it was built with. So a command gets a cache of its own for each
// toolchain, inside the user's. Its built wheels are its own; its downloads are links to the user's.
namespace cudapick {

struct WheelCache {
  PythonTool tool = PythonTool::pip;
  Path users;
  Path own;

  /// Makes the folder and its links. False when it cannot, as in a read-only cache.
  [[nodiscard]] bool prepare() const;
  /// Moves into the user's cache the kinds of download that it had no folder for.
  void share_downloads() const;
  /// Sets the variable, and the command's own `--cache-dir`.
  void give_to(const PythonCommand& parsed, Command& command) const;
};

/// Those that the command will use. One that only might, such as a script, gets those that exist.
std::vector<WheelCache> wheel_caches(Machine& machine, const PythonCommand& command,
                                     const std::optional<PythonEnvironment>& python, const std::string& identity);

}  // namespace cudapick
