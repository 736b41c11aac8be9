#include "handover/cross.hpp"

#include "catalog/processors.hpp"
#include "discover/compiler_probe.hpp"
#include "discover/cross.hpp"
#include "machine/typed_path.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

Strings with_own_flags(const Path& program, const Compiler& compiler) {
  Strings words = {program.string()};
  append(words, compiler.flags);
  return words;
}

/// `aarch64-linux-gnu-ar`, beside the compiler or on PATH. Empty when there is none.
Path cross_tool(Machine& machine, const Compiler& compiler, const std::string& tool) {
  const std::string name = compiler.target + "-" + tool;
  const Path beside = compiler.cxx.parent_path() / name;
  return machine.is_program(beside) ? beside : machine.find_program(name);
}

}  // namespace

std::vector<CMakeVariable> cross_cmake_variables(Machine& machine, const Toolchain& toolchain) {
  if (!toolchain.target_is_pinned) return {};
  std::vector<CMakeVariable> variables = {
      {"CMAKE_SYSTEM_NAME", "STRING", "Linux"},
      {"CMAKE_SYSTEM_PROCESSOR", "STRING", cross_processor_of(toolchain.toolkit.cross_target).name}};
  if (const Strings emulator = emulator_for(machine, toolchain); !emulator.empty())
    variables.push_back({"CMAKE_CROSSCOMPILING_EMULATOR", "STRING", joined(emulator, ";")});
  return variables;
}

std::string cross_meson_lines(Machine& machine, const Toolchain& toolchain) {
  if (!toolchain.target_is_pinned) return "";
  const Compiler& project = project_of(toolchain);
  std::string text;
  const auto add = [&](const char* name, const Strings& words) {
    if (!words.empty() && !words[0].empty())
      text += formatted("{} = [{}]\n", name, joined(mapped(words, meson_quoted), ", "));
  };
  add("c", with_own_flags(c_driver_of(machine, project.cxx), project));
  add("cpp", with_own_flags(project.cxx, project));
  for (const char* tool : {"ar", "strip"}) add(tool, {cross_tool(machine, project, tool).string()});
  add("exe_wrapper", emulator_for(machine, toolchain));
  return text + formatted("[host_machine]\nsystem = 'linux'\ncpu_family = '{0}'\ncpu = '{0}'\nendian = 'little'\n",
                          cross_processor_of(toolchain.toolkit.cross_target).name);
}

void set_cross_variables(Machine& machine, const Toolchain& toolchain, VariableEdits& edits) {
  if (!toolchain.target_is_pinned) return;
  const Compiler& project = project_of(toolchain);
  const Strings named = typed_command(machine, edits.current("CC"));
  const Path cc = named.empty() ? Path() : machine.find_program(named[0]);
  if (cc.empty() || examine_compiler(machine, cc, {named.begin() + 1, named.end()}).target != project.target)
    edits.set("CC", sh_command(with_own_flags(c_driver_of(machine, project.cxx), project)));
  for (const char* tool : {"ar", "ranlib", "strip", "objcopy"}) {
    const Path program = cross_tool(machine, project, tool);
    if (!program.empty() && (toolchain.replaces_project_compiler || edits.current(uppercase(tool)).empty()))
      edits.set(uppercase(tool), program.string());
  }
}

}  // namespace cudapick
