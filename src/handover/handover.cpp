#include "handover/handover.hpp"

#include "handover/planner.hpp"
#include "handover/posix/launcher.hpp"
#include "os/file_lock.hpp"
#include "os/system.hpp"
#include "os/windows/program.hpp"

namespace cudapick {

HandoverPlan plan_handover(Machine& machine, const Toolchain& toolchain, const MechanismKinds& disabled) {
  return planner_for(machine, toolchain, disabled)->plan();
}

void write_plan(Machine& machine, const HandoverPlan& plan) {
  for (const auto& [root, tree] : plan.folders) tree.realise(machine, root);
  for (const auto& [file, text] : plan.files) keep_generated_file(machine, file.extension().string(), text);
  if constexpr (k_on_windows) {
    for (const Path& copy : plan.program_copies) {
      const FileLock lock(copy.parent_path().concat(".lock"));
      windows::write_shim(copy.parent_path(), copy.stem().string(), machine.program());
    }
    for (const Path& copy : plan.program_copies) machine.watch(copy.parent_path());
  } else {
    for (const Path& copy : plan.program_copies) keep_program_copy(machine, copy);
  }
}

Handover without_link_variables(Handover handover) {
  for (const VariableChange& lead : handover.link_variables) {
    const auto change = std::ranges::find(handover.variables, lead.name, &VariableChange::name);
    if (change == handover.variables.end() || !change->value) continue;
    const size_t length = lead.value.value_or("").size() + 1;
    change->value = change->value->size() < length ? std::nullopt : std::optional(change->value->substr(length));
  }
  handover.link_variables.clear();
  return handover;
}

Environment with_changes(Environment environment, const std::vector<VariableChange>& changes) {
  for (const VariableChange& change : changes) {
    if (change.value) {
      environment[change.name] = *change.value;
    } else {
      environment.erase(change.name);
    }
  }
  return environment;
}

}  // namespace cudapick
