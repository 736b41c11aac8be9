#pragma once

#include "logs/report.hpp"
#include "session/session.hpp"

namespace cudapick {

/// A command line that removes the fault on this machine.
struct Cure {
  std::string command;
  /// What was tried to show it.
  std::string proof;
  /// It stands for a build whose own command is not known.
  bool needs_fresh_folder = false;
};

struct Diagnosis {
  /// One for each symptom, in their order. What only the machine shows may follow.
  std::vector<Finding> findings;
  std::optional<Cure> cure;
  /// The log's, after any that a test compile brought to light.
  std::vector<Symptom> symptoms;
};

/// What is known about the command whose log was read.
struct FailedCommand {
  /// How to run it again, as a shell takes it. Empty when it is unknown.
  std::string line;
  /// It already ran under `cudapick run`, so only other flags can help.
  bool had_toolchain = false;
};

/// The command that configures a build folder anew, where its build system can tell.
FailedCommand configure_afresh(const Path& folder);

/// What the log tells by itself.
Diagnosis diagnose(const LogReport& report);

/// Examines the packages and libraries that the log names. Looks at this machine to tell each symptom's causes apart,
/// and tries cures for the first. The log only selects among the parts that discovery finds: nothing that it names is
/// run.
Diagnosis diagnose(Session& session, const LogReport& report, const FailedCommand& failed);

}  // namespace cudapick
