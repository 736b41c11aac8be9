#pragma once

#include "builds/python/installed_code.hpp"
#include "builds/python/wheel_caches.hpp"
#include "discover/framework.hpp"
#include "session/session.hpp"

namespace cudapick {

/// What a command's words add to the request, if it is Python, pip or uv.
std::vector<Setting> settings_of_command(const Strings& words, const Environment& environment);

/// The request that the command's own picks inherit. uv builds in a temporary environment, which then looks like the
/// active one, so the toolkit that was announced is preferred to any other.
Request request_for_command(Request request, const Toolchain& toolchain, const Strings& words);

/// The uv command that installs the prebuilt packages of uv.lock, where the framework is among them and is not
/// installed yet. Its libraries are then there to build with. Empty when there is nothing to do.
Strings command_for_locked_wheels(Session& session, const Strings& words);

/// Stands around a command that may run pip or uv.
class PythonBuild {
 public:
  PythonBuild(Session& session, const Toolchain& toolchain, const Strings& words);

  /// Gives the command caches that hold no wheel of another toolchain. Returns what to say before it starts.
  std::vector<Finding> prepare(Command& command, bool is_dry);
  /// A warning, once, when a compiler is about to take the headers of another torch than the environment's.
  std::optional<Finding> judge_compile(const Strings& arguments);
  /// What is wrong with what it installed.
  std::vector<Finding> finish(const ProcessResult& result);

 private:
  [[nodiscard]] std::string identity(const Environment& environment) const;
  /// Empty while the command has yet to make the environment, and for a command that installs nothing.
  [[nodiscard]] Path destination() const;

  Machine& m_machine;
  const Needs& m_needs;
  const Toolchain& m_toolchain;
  PythonCommand m_command;
  std::optional<PythonEnvironment> m_python;
  std::optional<Framework> m_torch;
  std::vector<WheelCache> m_caches;
  PackageStamps m_stamps;
  /// By its folder of headers, the version of each torch that a compile took.
  std::map<std::string, std::string> m_torches_taken;
};

}  // namespace cudapick
