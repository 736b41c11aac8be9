#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/compiler_probe.hpp"
#include "export/format.hpp"
#include "handover/build_files.hpp"
#include "handover/variables.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

void add_search_paths(const Handover& handover, VariableEdits& edits) {
  Strings flags = handover.compile_flags;
  append(flags, handover.link_flags);
  std::ranges::reverse(flags);
  for (const std::string& flag : flags) {
    for (const auto& [start, name] :
         std::map<std::string, std::string>{{"-I", "CPATH"}, {"-L", "LIBRARY_PATH"}, {"-rpath=", "LD_RUN_PATH"}}) {
      if (flag.starts_with(start)) edits.prepend(name, flag.substr(start.size()), k_path_separator);
    }
  }
  edits.prepend("LDFLAGS", sh_command(handover.link_flags), ' ');
}

}  // namespace

Strings Settings::compile_flags() const {
  Strings flags = toolchain.handover.compile_flags;
  flags.push_back("-I" + root() + "/include");
  const Path cccl = toolchain.handover.root / "include/cccl";
  if (file_status(cccl).type == FileType::folder) flags.push_back("-I" + cccl.generic_string());
  return flags;
}

Strings Settings::link_flags() const {
  Strings flags = toolchain.handover.link_flags;
  flags.push_back("-L" + root() + "/lib64");
  return flags;
}

Strings Settings::libraries() const {
  Strings flags;
  for (const Library& library : toolchain.libraries) {
    if (!library.file.empty()) flags.push_back("-l" + library_kind(library.name).link_name);
  }
  flags.emplace_back("-lcudart");
  return flags;
}

Settings settings_of(Machine& machine, Toolchain toolchain) {
  // Planned for a shell with no variables, nothing is left out because this one happens to have it.
  Machine blank({}, machine.program(), CacheUse::none);
  Handover& handover = toolchain.handover;
  handover.unaided = false;
  handover.cmake_variables = cmake_variables(blank, toolchain, handover);
  VariableEdits edits(blank);
  set_root_variables(blank, handover, edits);
  const std::string host = toolchain.host.cxx.string();
  const Path c_compiler = c_driver_of(machine, host);
  for (const std::string& name : variables_that(Use::names_host)) edits.set(name, host);
  if (toolchain.replaces_project_compiler) {
    edits.set("CXX", host);
    edits.set("CC", c_compiler.string());
    handover.cmake_variables.push_back({"CMAKE_CXX_COMPILER", "FILEPATH", toolchain.host.cxx.generic_string()});
  }
  set_library_variables(toolchain, handover, edits);
  set_architecture_variables(toolchain, edits);
  for (const VariableChange& change : handover.variables) {
    if (change.name == "TORCH_CUDA_ARCH_LIST") edits.apply(change);
  }
  add_search_paths(handover, edits);

  for (const VariableChange& change : edits.changes()) {
    if (change.value.value_or("").find_first_of("\r\n") == std::string::npos) continue;
    throw Error::bad_input(formatted("{} would hold a line break, which a settings file cannot carry", change.name),
                           "rename the folder, or use `cudapick run`");
  }
  return {std::move(toolchain), c_compiler, edits.changes(), machine.environment()};
}

}  // namespace cudapick
