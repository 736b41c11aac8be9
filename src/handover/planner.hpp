#pragma once

#include "handover/handover.hpp"
#include "handover/variables.hpp"

namespace cudapick {

/// The order of a hand-over's steps, and what they share. Each system says what a step does there.
class HandoverPlanner {
 public:
  HandoverPlanner(Machine& machine, const Toolchain& toolchain, const MechanismKinds& disabled)
      : m_machine(machine), m_toolchain(toolchain), m_disabled(disabled), m_edits(machine) {}
  virtual ~HandoverPlanner() = default;

  HandoverPlan plan();

 protected:
  /// Decides the root and the nvcc that builds are to see.
  virtual void locate_toolkit() = 0;
  virtual void clean_search_paths() = 0;
  virtual void set_variables() = 0;
  /// Views, and what links need.
  virtual void arrange_files() = 0;
  virtual void add_stand_ins() = 0;
  /// The words before Clang's that give a CUDA compile its architectures.
  virtual Strings lead_for_clang() { return {}; }

  [[nodiscard]] bool enabled(MechanismKind kind) const { return !m_disabled.contains(kind); }
  void report(MechanismKind kind, std::string action, std::string reason);
  /// Returns where the file will be.
  Path add_file(const std::string& extension, const std::string& text);

  Machine& m_machine;
  const Toolchain& m_toolchain;
  const MechanismKinds& m_disabled;
  VariableEdits m_edits;
  HandoverPlan m_plan;
  Handover& m_handover = m_plan.handover;

 private:
  void arrange_clang();
};

/// Defined in posix/ and in windows/.
std::unique_ptr<HandoverPlanner> planner_for(Machine& machine, const Toolchain& toolchain,
                                             const MechanismKinds& disabled);

}  // namespace cudapick
