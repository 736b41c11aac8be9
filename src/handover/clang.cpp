#include "handover/clang.hpp"

#include "catalog/titles.hpp"
#include "discover/compiler_probe.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr std::string_view k_leave_other_languages =
#include "handover/clang_launcher.sh.inc"
    ;

/// Of two `--cuda-path`, Clang takes the last, so the toolkit that a command spells out gives way.
std::string clang_script(const Toolchain& toolchain, const Path& root, const Path& plain) {
  // The versions are here so that ccache, which looks at this file, sees an upgrade.
  std::string script =
      formatted("#!/bin/sh\n# {} with CUDA {}. Written by cudapick; works without it.\ncp_plain={}\n{}",
                title(toolchain.host), toolchain.toolkit.version, sh_quoted(plain.string()), k_leave_other_languages);
  if (!toolchain.architectures.empty()) {
    script += formatted("[ -n \"$cp_has_arch\" ] || set -- {} \"$@\"\n",
                        sh_command(clang_architecture_flags(toolchain.architectures)));
  }
  return script + formatted("exec {} \"$@\" {}\n", sh_quoted(toolchain.host.cxx.string()),
                            sh_command(clang_cuda_flags(toolchain, root)));
}

}  // namespace

Strings clang_cuda_flags(const Toolchain& toolchain, const Path& root) {
  Strings flags = toolchain.host.flags;
  flags.push_back("--cuda-path=" + root.string());
  return flags;
}

Strings clang_architecture_flags(const std::vector<Architecture>& architectures) {
  Strings flags;
  for (const Architecture& one : architectures) {
    flags.push_back("--cuda-gpu-arch=sm_" + one.name());
    if (one.ptx) flags.push_back("--cuda-include-ptx=sm_" + one.name());
  }
  return flags;
}

Path plan_clang_launchers(Machine& machine, const Toolchain& toolchain, HandoverPlan& plan, VariableEdits& edits) {
  const Compiler& clang = toolchain.host;
  FileTree tree;
  std::string identity;
  const auto add = [&](const Path& file, const Path& plain) {
    const std::string script = clang_script(toolchain, plan.handover.root, plain);
    tree.write(file, script, true);
    identity += file.string() + script;
  };
  add("clang++", clang.cxx);
  // A bare `clang++` compiles CUDA with the chosen Clang, and all else with the one that it meant before.
  const std::string numbered = formatted("-{}", clang.version.major());
  for (const std::string& name : Strings{"clang++", "clang", "clang++" + numbered, "clang" + numbered}) {
    const Path before = program_behind_launchers(machine, name);
    if (!before.empty() || name == "clang++") add(Path("bin") / name, before.empty() ? clang.cxx : before);
  }
  const Path folder = machine.data_folder() / "compilers" / digest(identity).substr(0, 12);
  plan.folders[folder] = std::move(tree);
  edits.prepend("PATH", (folder / "bin").string(), k_path_separator);
  // ccache's disguise stays in front, and runs the next one of its name.
  if (const Path first = machine.find_program("clang++"); !first.empty() && is_compiler_launcher(machine.real(first)))
    edits.prepend("PATH", first.parent_path().string(), k_path_separator);
  return folder / "clang++";
}

}  // namespace cudapick
