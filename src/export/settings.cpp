#include "catalog/compiler_names.hpp"
#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "catalog/variables.hpp"
#include "discover/compiler_probe.hpp"
#include "export/format.hpp"
#include "handover/build_files.hpp"
#include "handover/file_tree.hpp"
#include "handover/variables.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

/// A hand-over also takes the view for its root so that cuDNN and NCCL seem to lie in the toolkit. Flags need no such
/// help.
Path own_root_if_whole(const Toolchain& toolchain) {
  const Handover& handover = toolchain.handover;
  const bool has_other_headers = !toolchain.repaired_functions.empty() ||
                                 has(mapped(handover.mechanisms, &Mechanism::kind), MechanismKind::guard_headers);
  const Toolkit& toolkit = toolchain.toolkit;
  const bool is_whole =
      !k_on_windows && toolkit.is_classic && is_plain_word(toolkit.root.string()) && !has_other_headers;
  return handover.real_root == handover.view && is_whole ? toolkit.root : handover.real_root;
}

/// `-I` or `-L` for each library that does not lie in the toolkit's root.
Strings library_folder_flags(const Handover& handover, const Path& toolkit_root, const std::string& option,
                             const char* folder) {
  Strings flags;
  for (const auto& [name, root] : handover.library_roots) {
    if (root != toolkit_root) add_once(flags, option + (root / folder).generic_string());
  }
  return flags;
}

void name_real_library_folders(Handover& handover, const Path& toolkit_root) {
  const std::string in_view = "-L" + (handover.view / "lib").string();
  Strings flags = library_folder_flags(handover, toolkit_root, "-L", "lib");
  for (const std::string& flag : handover.link_flags)
    flags.push_back(flag == in_view && toolkit_root != handover.view ? "-L" + (toolkit_root / "lib64").string() : flag);
  handover.link_flags = flags;
}

void add_search_paths(const Handover& handover, const Path& toolkit_root, VariableEdits& edits) {
  Strings flags = library_folder_flags(handover, toolkit_root, "-I", "include");
  append(flags, handover.compile_flags);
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

void set_compiler_variables(const Toolchain& toolchain, const Path& c_compiler, VariableEdits& edits) {
  for (const std::string& name : variables_that(Use::names_host)) edits.set(name, toolchain.ccbin().string());
  if (!toolchain.mpi_wrapper.empty()) {
    for (const std::string& name : mpi_compiler_variables()) edits.set(name, toolchain.host.cxx.string());
  } else if (toolchain.replaces_project_compiler) {
    edits.set("CXX", toolchain.host.cxx.string());
    edits.set("CC", c_compiler.string());
  }
}

/// Puts the toolkit's own root in the view's place. Returns the launcher's folder if a bare nvcc still needs it: no
/// variable can carry its architectures.
Path leave_view(Toolchain& toolchain, const Path& toolkit_root, bool has_default_host, VariableEdits& edits) {
  Handover& handover = toolchain.handover;
  const std::string host = toolchain.ccbin().string();
  const bool needs_flag = !has_default_host && !has_trait(toolchain.toolkit.version, Trait::reads_ccbin_variable);
  Path launcher_folder = handover.nvcc.parent_path();
  handover.root = handover.real_root = toolkit_root;
  handover.nvcc = handover.root / "bin/nvcc";
  handover.compile_flags = {"-I" + (handover.root / "include").string()};
  if (!toolchain.architectures.empty() || (needs_flag && !is_plain_word(host))) return launcher_folder;
  if (needs_flag) edits.set("NVCC_PREPEND_FLAGS", "-ccbin=" + host);
  return {};
}

/// XLA looks in `lib`, and NVIDIA's installer has only `lib64`.
Path root_with_lib(Machine& machine, const Path& root) {
  if (k_on_windows || machine.same_file(root / "lib", root / "lib64") || !machine.is_folder(root / "lib64"))
    return root;
  FileTree tree;
  tree.link("lib", root / "lib64");
  for (const Path& entry : machine.children(root)) tree.link(entry.filename(), entry);
  Path folder = machine.data_folder() / "roots" / tree.fingerprint().substr(0, 12);
  tree.realise(folder);
  return folder;
}

std::map<std::string, Path> roots_with_lib(Machine& machine, const Handover& handover, const Path& toolkit_root) {
  std::map<std::string, Path> roots = {{"cuda", root_with_lib(machine, toolkit_root)}};
  for (const auto& [name, root] : handover.library_roots) roots[name] = root == toolkit_root ? roots["cuda"] : root;
  return roots;
}

void refuse_line_breaks(const std::vector<VariableChange>& changes) {
  for (const VariableChange& change : changes) {
    if (change.value.value_or("").find_first_of("\r\n") == std::string::npos) continue;
    throw Error::bad_input(formatted("{} would hold a line break, which a settings file cannot carry", change.name),
                           "rename the folder, or use `cudapick run`");
  }
}

}  // namespace

Strings Settings::compile_flags() const {
  Strings flags = library_folder_flags(toolchain.handover, toolkit_root, "-I", "include");
  flags.push_back("-I" + root() + "/include");
  const Path cccl = toolkit_root / "include/cccl";
  if (file_status(cccl).type == FileType::folder) flags.push_back("-I" + cccl.generic_string());
  return flags;
}

Strings Settings::link_flags() const {
  Strings flags = toolchain.handover.link_flags;
  add_once(flags, "-L" + root() + "/lib64");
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

Settings settings_of(Machine& machine, Toolchain toolchain, Extra extra, const Path& project) {
  // Planned for a shell with no variables, nothing is left out because this one happens to have it.
  Machine blank({}, machine.program(), CacheUse::none);
  VariableEdits edits(blank);
  Handover& handover = toolchain.handover;
  handover.unaided = false;
  const Path root = own_root_if_whole(toolchain);
  name_real_library_folders(handover, root);
  const bool has_real_root = root != handover.root;
  const bool has_default_host = machine.same_file(machine.find_program("g++"), toolchain.ccbin());
  const bool spares_launcher = has_real_root && has_default_host && toolchain.architectures.empty();
  Settings settings{.host_c_compiler = c_driver_of(machine, toolchain.host.cxx),
                    .environment = machine.environment(),
                    .toolkit_root = root,
                    .plainest_nvcc = spares_launcher ? root / "bin/nvcc" : handover.nvcc};
  if (extra == Extra::nvcc_sources) settings.nvcc_sources = find_nvcc_sources(machine, project);
  if (extra == Extra::roots_with_lib) settings.roots_with_lib = roots_with_lib(machine, handover, root);
  const bool leaves_view = extra == Extra::for_all_accounts && has_real_root;
  const Path launcher_folder = leaves_view ? leave_view(toolchain, root, has_default_host, edits) : Path();

  handover.cmake_variables = cmake_variables(blank, toolchain, handover);
  if (toolchain.replaces_project_compiler)
    handover.cmake_variables.push_back({"CMAKE_CXX_COMPILER", "FILEPATH", toolchain.host.cxx.generic_string()});
  set_root_variables(blank, handover, edits);
  edits.prepend("PATH", launcher_folder.string(), k_path_separator);
  set_compiler_variables(toolchain, settings.host_c_compiler, edits);
  set_library_variables(toolchain, handover, edits);
  set_architecture_variables(toolchain, edits);
  for (const VariableChange& change : handover.variables) {
    if (change.name == "TORCH_CUDA_ARCH_LIST") edits.apply(change);
  }
  add_search_paths(handover, root, edits);
  refuse_line_breaks(edits.changes());
  settings.variables = edits.changes();
  settings.toolchain = std::move(toolchain);
  return settings;
}

}  // namespace cudapick
