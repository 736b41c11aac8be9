#pragma once

#include "runtime/python_report.hpp"
#include "session/session.hpp"

namespace cudapick {

/// What every check is shown.
struct Examination {
  Inventory inventory;
  Needs needs;
  /// What `cudapick` by itself answers.
  Answer answer;
  /// Null for a snapshot, whose paths must not be opened.
  Machine* machine = nullptr;
  std::optional<PythonReport> python;
  /// Flags or a project file ask for a toolchain.
  bool asks_to_build = false;

  /// Whether all that is here was installed for running programs, so that nothing needs to build.
  [[nodiscard]] bool only_runs() const;
};

/// Someone with prebuilt CUDA packages seldom compiles, so their toolchain gets a trial only if they ask to build.
Examination examine(Session& session, bool builds);
Examination examine(Inventory snapshot, const Needs& needs);

/// A change outside cudapick's own folders. Making one changes nothing; `apply` does, once the user has agreed.
struct Repair {
  std::string summary;
  /// A line for each file or setting that will change.
  Strings plan;
  /// Throws an Error when it cannot.
  std::function<void()> apply;
};

/// One thing that `doctor` looks at. A new one is a file in checks/ and a row in checks/checks.cpp.
struct Check {
  std::function<std::vector<Finding>(const Examination&)> findings;
  /// Optional: what `--fix` would do now, and what `--undo` would take back. Never called for a snapshot.
  std::function<std::vector<Repair>(const Examination&)> repairs;
  std::function<std::vector<Repair>(const Examination&)> undoings;
  /// Its findings matter only to those who compile.
  bool is_about_building = false;
};

const std::vector<Check>& doctor_checks();

/// All checks' findings, errors first.
std::vector<Finding> diagnose_machine(const Examination& examination);
std::vector<Repair> plan_repairs(const Examination& examination);
std::vector<Repair> plan_undoings(const Examination& examination);

}  // namespace cudapick
