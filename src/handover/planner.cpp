#include "handover/planner.hpp"

#include "handover/build_files.hpp"
#include "handover/clang.hpp"
#include "handover/cross.hpp"

namespace cudapick {

HandoverPlan HandoverPlanner::plan() {
  locate_toolkit();
  if (m_handover.real_root.empty()) m_handover.real_root = m_handover.root;
  for (const Library& library : m_toolchain.libraries) m_handover.library_roots.emplace(library.name, m_handover.root);
  if (enabled(MechanismKind::search_paths)) clean_search_paths();
  if (enabled(MechanismKind::variables)) {
    set_variables();
    set_architecture_variables(m_toolchain, m_edits);
  }
  if (m_toolchain.cuda_compiler == CudaCompiler::clang) arrange_clang();
  if (enabled(MechanismKind::variables)) {
    set_cuda_compiler_variable(m_machine, m_toolchain, m_handover, m_edits);
    set_cross_variables(m_machine, m_toolchain, m_edits);
  }
  m_handover.cmake_variables = cmake_variables(m_machine, m_toolchain, m_handover);
  arrange_files();
  if (enabled(MechanismKind::shims)) add_stand_ins();
  m_handover.variables = m_edits.changes();
  return std::move(m_plan);
}

void HandoverPlanner::arrange_clang() {
  m_handover.clang = m_toolchain.host.cxx;
  if (!enabled(MechanismKind::launcher)) return;
  m_handover.clang = plan_clang_launchers(m_machine, m_toolchain, lead_for_clang(), m_plan, m_edits);
  report(MechanismKind::launcher, formatted("{} gives Clang the toolkit for CUDA files", m_handover.clang),
         "Clang reads no variable that names one");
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
