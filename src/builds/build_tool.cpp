#include "builds/build_tool.hpp"

#include <limits>

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "discover/compiler_probe.hpp"
#include "discover/compilers.hpp"
#include "discover/nvcc_location.hpp"
#include "discover/toolkit_probe.hpp"
#include "handover/handover.hpp"
#include "os/programs.hpp"
#include "os/system.hpp"
#include "resolve/cross.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

bool has_same_host(Machine& machine, const Toolchain& toolchain, const FolderToolchain& kept) {
  const bool is_clang = toolchain.cuda_compiler == CudaCompiler::clang;
  if (!kept.clang.empty())
    return is_clang && same_compiler(examine_named_compiler(machine, kept.clang.string()), toolchain.host);
  if (kept.host.empty()) return true;
  if (is_clang) return false;
  return machine.same_file(kept.host, toolchain.ccbin()) ||
         same_compiler(examine_named_compiler(machine, kept.host.string()), toolchain.host);
}

Error stale_folder(const FolderToolchain& kept, Code code, const std::string& problem, Strings details = {}) {
  return Error({code, Severity::error, formatted("the build folder {} was configured with {}", kept.folder, problem),
                "start afresh: " + kept.fresh_start, std::move(details)});
}

}  // namespace

Answer pick_for_folder(Session& session, const Request& request, const std::optional<FolderToolchain>& kept) {
  Answer answer = session.pick(request);
  if (!kept) return answer;
  Machine& machine = session.machine();
  const Path nvcc = locate_nvcc(machine, kept->nvcc);
  if (nvcc.empty()) throw stale_folder(*kept, code::stale_cuda_path, formatted("{}, which is gone", kept->nvcc));
  const auto is_kept = [&](const Answer& candidate) {
    return candidate.toolchain && candidate.toolchain->toolkit.nvcc == nvcc &&
           has_same_host(machine, *candidate.toolchain, *kept);
  };
  if (!is_kept(answer)) {
    Request pinned = request;
    const Origin origin{Rank::build_folder, 0, "the build folder"};
    pinned.set("cuda", nvcc.string(), origin);
    if (!kept->host.empty()) pinned.set("host", kept->host.string(), origin);
    // Once a folder has its compiler, CUDACXX no longer counts there.
    const Origin settled{Rank::command, std::numeric_limits<int>::max(), origin.source};
    if (!kept->clang.empty() || !kept->host.empty())
      pinned.set("compiler", kept->clang.empty() ? "nvcc" : kept->clang.string(), settled);
    answer = session.pick(pinned);
  }
  if (leaves_build_alone(answer)) return answer;
  if (!is_kept(answer)) {
    const Path& compiler = kept->clang.empty() ? kept->host : kept->clang;
    const std::string host =
        compiler.empty() ? "" : " and " + title(examine_named_compiler(machine, compiler.string()));
    const std::string parts =
        formatted("{} ({}){}, and would keep that", title(examine_toolkit(machine, nvcc)), kept->nvcc, host);
    if (!answer.toolchain)
      throw stale_folder(*kept, code::stale_build_folder, parts, {answer.findings.front().message});
    const Toolchain& wanted = *answer.toolchain;
    throw stale_folder(*kept, code::stale_build_folder, parts,
                       {formatted("wanted now: {} ({}) and {} ({})", title(wanted.toolkit), wanted.toolkit_reason,
                                  title(wanted.host), wanted.host_reason)});
  }
  const Toolchain& toolchain = *answer.toolchain;
  if (kept->version.known() && kept->version.release() != toolchain.toolkit.version.release()) {
    throw stale_folder(
        *kept, code::stale_build_folder,
        formatted("CUDA {}, but {} is now {}", kept->version.release(), kept->nvcc, title(toolchain.toolkit)));
  }
  if (!toolchain.repaired_functions.empty() && !lies_under(kept->nvcc, machine.data_folder())) {
    throw stale_folder(*kept, code::stale_build_folder,
                       formatted("{} itself, which needs repaired headers here", kept->nvcc));
  }
  return answer;
}

ProcessResult start_untouched(Session& session, const BuildTool& tool, const Answer& answer) {
  tool.report(answer);
  if (tool.start_alone) return tool.start_alone();
  Command command{{tool.program.string()}, session.machine().environment()};
  append(command.arguments, tool.arguments);
  return tool.start(command);
}

void prepend_flags(Command& command, const std::string& variable, const Strings& flags) {
  if (!flags.empty()) command.environment[variable].insert(0, sh_command(flags) + " ");
}

std::string without_shims(const std::string& search_path) {
  Strings folders = split_exactly(search_path, k_path_separator);
  // They may be another account's, or another installation's.
  std::erase_if(folders, [](const Path& folder) {
    return folder.parent_path().filename() == "shims" &&
           (is_shim(program_file(folder / "cmake")) || is_shim(program_file(folder / "meson")));
  });
  return joined(folders, {&k_path_separator, 1});
}

Environment environment_for_tool(Session& session, Toolchain toolchain, const Request& request) {
  toolchain.handover = without_link_variables(std::move(toolchain.handover));
  for (VariableChange& change : toolchain.handover.variables) {
    if (change.name == "PATH" && change.value) change.value = without_shims(*change.value);
  }
  return session.environment_for(toolchain, request);
}

}  // namespace cudapick
