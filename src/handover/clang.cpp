#include "handover/clang.hpp"

#include "catalog/compiler_names.hpp"
#include "catalog/layouts.hpp"
#include "catalog/titles.hpp"
#include "discover/compilers.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"
#include "resolve/compiler_rules.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr std::string_view k_read_clang_arguments =
#include "handover/clang_launcher.sh.inc"
    ;

/// `plain` runs a command that compiles no CUDA, and `cuda` any other.
std::string clang_script(const Toolchain& toolchain, const Path& root, const Strings& plain, const Strings& cuda) {
  // The versions are here so that ccache, which looks at this file, sees an upgrade.
  std::string script = formatted("#!/bin/sh\n# {} with CUDA {}. Written by cudapick; works without it.\n{}",
                                 title(toolchain.host), toolchain.toolkit.version, k_read_clang_arguments);
  script += formatted("[ -n \"$cp_is_cuda\" ] || exec {} \"$@\"\n", sh_command(plain));
  // Clang takes the last. The machine's default toolkit gives way, and any other is the project's own choice.
  script += formatted("case ${{cp_root%/}} in {}) set -- \"$@\" {} ;; esac\n", joined(texts_of(default_roots()), " | "),
                      sh_quoted("--cuda-path=" + root.string()));
  return script + formatted("exec {} \"$@\"\n", sh_command(cuda));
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

Path plan_clang_launchers(Machine& machine, const Toolchain& toolchain, Strings lead, HandoverPlan& plan,
                          VariableEdits& edits) {
  const Compiler& clang = toolchain.host;
  Strings cuda = std::move(lead);
  cuda.push_back(clang.cxx.string());
  append(cuda, clang_cuda_flags(toolchain, plan.handover.real_root));
  FileTree tree;
  const auto add = [&](const Path& file, const Strings& plain) {
    tree.write(file, clang_script(toolchain, plan.handover.real_root, plain, cuda), true);
  };
  // CMake links with it too, which needs the flags that came with its name.
  Strings own = {clang.cxx.string()};
  append(own, filtered(clang.flags, [](const std::string& flag) { return !flag.starts_with(k_library_headers_flag); }));
  add("clang++", own);
  // A bare `clang++` compiles CUDA with the chosen Clang, and all else with the one that it meant before.
  const std::string numbered = formatted("-{}", clang.version.major());
  for (const std::string& name : Strings{"clang++", "clang", "clang++" + numbered, "clang" + numbered}) {
    const Path before = program_behind_launchers(machine, name);
    if (!before.empty() || name == "clang++") add(Path("bin") / name, {(before.empty() ? clang.cxx : before).string()});
  }
  const Path folder = machine.data_folder() / "compilers" / tree.fingerprint().substr(0, 12);
  plan.folders[folder] = std::move(tree);
  edits.prepend("PATH", (folder / "bin").string(), k_path_separator);
  // ccache's disguise stays in front, and runs the next one of its name.
  if (const Path first = machine.find_program("clang++"); !first.empty() && is_compiler_launcher(machine.real(first)))
    edits.prepend("PATH", first.parent_path().string(), k_path_separator);
  return folder / "clang++";
}

void set_cuda_compiler_variable(Machine& machine, const Toolchain& toolchain, const Handover& handover,
                                VariableEdits& edits) {
  const std::string before = machine.variable("CUDACXX");
  const Strings words = shell_words(before);
  if (toolchain.cuda_compiler == CudaCompiler::clang) {
    const bool has_launcher = words.size() > 1 && is_compiler_launcher(words[0]);
    edits.set("CUDACXX", has_launcher ? sh_command({words[0], handover.clang.string()}) : handover.clang.string());
  } else if (toolchain.cuda_compiler == CudaCompiler::other) {
    const Strings named = typed_command(machine, before);
    const bool is_same = !named.empty() && machine.find_program(named[0]) == toolchain.unknown_compiler;
    edits.set("CUDACXX", is_same ? before : toolchain.unknown_compiler.string());
  } else if (names_other_cuda_compiler(machine, before) || is_named_other_cuda_compiler(last_program_in(before))) {
    edits.set("CUDACXX", handover.nvcc.string());
  }
}

}  // namespace cudapick
