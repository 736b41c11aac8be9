#include "handover/planner.hpp"

#include "handover/build_files.hpp"

namespace cudapick {

HandoverPlan HandoverPlanner::plan() {
  locate_toolkit();
  if (m_handover.real_root.empty()) m_handover.real_root = m_handover.root;
  for (const Library& library : m_toolchain.libraries) m_handover.library_roots.emplace(library.name, m_handover.root);
  m_handover.cmake_variables = cmake_variables(m_machine, m_toolchain, m_handover);
  if (enabled(MechanismKind::search_paths)) clean_search_paths();
  if (enabled(MechanismKind::variables)) {
    set_variables();
    set_architecture_variables(m_toolchain, m_edits);
  }
  arrange_files();
  if (enabled(MechanismKind::shims)) add_stand_ins();
  m_handover.variables = m_edits.changes();
  return std::move(m_plan);
}

void HandoverPlanner::report(MechanismKind kind, std::string action, std::string reason) {
  m_handover.mechanisms.push_back({kind, std::move(action), std::move(reason)});
}

Path HandoverPlanner::add_file(const std::string& extension, const std::string& text) {
  Path file = generated_file(m_machine, extension, text);
  m_plan.files[file] = text;
  return file;
}

}  // namespace cudapick
