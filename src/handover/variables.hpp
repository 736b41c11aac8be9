#pragma once

#include "handover/survey.hpp"

namespace cudapick {

/// Collects changes to the environment, each on top of the last.
class VariableEdits {
 public:
  explicit VariableEdits(Machine& machine) : m_machine(machine) {}

  [[nodiscard]] std::string current(const std::string& name) const;
  void apply(VariableChange change);
  void set(const std::string& name, const std::string& value) { apply({name, value}); }
  /// For variables that only some builds read, and that others use for something else.
  void set_if_present(const std::string& name, const std::string& value);
  void prepend(const std::string& name, const std::string& value, char separator);

  [[nodiscard]] const std::vector<VariableChange>& changes() const { return m_changes; }

 private:
  Machine& m_machine;
  std::vector<VariableChange> m_changes;
};

void set_root_variables(Machine& machine, const Handover& handover, VariableEdits& edits);
void set_host_variables(Machine& machine, const Toolchain& toolchain, const Survey& survey, VariableEdits& edits);
void set_library_variables(const Toolchain& toolchain, const Handover& handover, VariableEdits& edits);
void set_architecture_variables(const Toolchain& toolchain, VariableEdits& edits);

}  // namespace cudapick
