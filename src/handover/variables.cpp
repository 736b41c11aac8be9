#include "handover/variables.hpp"

#include "catalog/compiler_names.hpp"
#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "catalog/variables.hpp"
#include "discover/compiler_probe.hpp"
#include "discover/compilers.hpp"
#include "machine/typed_path.hpp"
#include "model/architecture_spelling.hpp"
#include "os/system.hpp"
#include "resolve/fit.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

/// The value with its program exchanged. A launcher before it and arguments after it stay.
std::string with_program(Machine& machine, const std::string& value, const Path& program) {
  const Strings words = shell_words(value);
  const Strings command = typed_command(machine, value);
  Strings result = words.size() > 1 && is_compiler_launcher(words[0]) ? Strings{words[0]} : Strings();
  result.push_back(program.string());
  if (command.size() > 1) append(result, {command.begin() + 1, command.end()});
  return result.size() == 1 ? result[0] : sh_command(result);
}

/// First, but behind ccache's disguise for nvcc, which runs the next nvcc on PATH.
void put_on_path(Machine& machine, const Path& folder, VariableEdits& edits) {
  const std::vector<Path> found = machine.programs("nvcc");
  if (!found.empty() && found[0].parent_path() == folder) return;
  edits.prepend("PATH", folder.string(), k_path_separator);
  if (!found.empty() && is_compiler_launcher(machine.real(found[0])))
    edits.prepend("PATH", found[0].parent_path().string(), k_path_separator);
}

}  // namespace

std::string VariableEdits::current(const std::string& name) const {
  const auto found = std::ranges::find(m_changes, name, &VariableChange::name);
  return found == m_changes.end() ? m_machine.variable(name) : found->value.value_or("");
}

void VariableEdits::apply(VariableChange change) {
  if (current(change.name) == change.value.value_or("")) return;
  std::erase_if(m_changes, [&](const VariableChange& earlier) { return earlier.name == change.name; });
  m_changes.push_back(std::move(change));
}

void VariableEdits::set_if_present(const std::string& name, const std::string& value) {
  if (!current(name).empty()) set(name, value);
}

void VariableEdits::prepend(const std::string& name, const std::string& value, char separator) {
  const std::string before = current(name);
  if (value.empty() || (before + separator).starts_with(value + separator)) return;
  apply({name, before.empty() ? value : value + separator + before, separator});
}

void set_root_variables(Machine& machine, const Handover& handover, VariableEdits& edits) {
  const std::string root = handover.root.string();
  for (const std::string& name : variables_that(Use::root_always)) edits.set(name, root);
  for (const std::string& name : variables_that(Use::root_when_steering)) {
    handover.unaided ? edits.set_if_present(name, root) : edits.set(name, root);
  }

  for (const std::string& name : variables_that(Use::root_if_present)) {
    if (!handover.unaided) edits.set_if_present(name, root);
  }
  for (const std::string& name : variables_that(Use::names_nvcc)) {
    const std::string value = edits.current(name);
    const bool is_wanted = !value.empty() || (name == "CUDACXX" && !handover.unaided);
    if (is_wanted && !is_named_other_cuda_compiler(last_program_in(value)))
      edits.set(name, with_program(machine, value, handover.nvcc));
  }
  if (handover.unaided) return;
  edits.set_if_present("CUDA_INC_PATH", root + "/include");
  edits.set_if_present("CUDA_LIB_PATH", root + "/lib64");
  put_on_path(machine, handover.nvcc.parent_path(), edits);
  edits.prepend("CMAKE_PREFIX_PATH", handover.real_root.string(), k_path_separator);
}

void set_host_variables(Machine& machine, const Toolchain& toolchain, const Survey& survey, VariableEdits& edits) {
  const std::string host = toolchain.ccbin().string();
  if (toolchain.replaces_project_compiler && toolchain.mpi_wrapper.empty()) {
    edits.set("CXX", toolchain.host.cxx.string());
    edits.set("CC", c_driver_of(machine, toolchain.host.cxx).string());
  }
  edits.set_if_present("CUDAHOSTCXX", host);
  if (survey.wrong_host.empty()) return;
  for (const std::string& name : variables_that(Use::names_host)) edits.set(name, host);
  for (const std::string& name : variables_that(Use::nvcc_flags)) {
    const Strings flags = shell_words(edits.current(name));
    if (ccbin_among(flags).empty()) continue;
    const std::string rest = sh_command(without_ccbin(flags));
    edits.apply({name, rest.empty() ? std::nullopt : std::optional(rest), ' '});
  }
  // For a Makefile that spells out /usr/local/cuda/bin/nvcc. Older releases do not read NVCC_CCBIN, and some
  // projects dislike this variable, so it is used only where such a build could not work without it.
  const Toolkit& toolkit = toolchain.toolkit;
  if (!has_trait(toolkit.version, Trait::reads_ccbin_variable) && is_plain_word(host) &&
      machine.same_file("/usr/local/cuda", toolkit.root) &&
      host_misfit(toolkit, examine_named_compiler(machine, "gcc"))) {
    edits.prepend("NVCC_PREPEND_FLAGS", "-ccbin=" + host, ' ');
  }
}

void set_library_variables(const Toolchain& toolchain, const Handover& handover, VariableEdits& edits) {
  for (const Library& library : toolchain.libraries) {
    const LibraryKind& kind = library_kind(library.name);
    if (!kind.is_separate) continue;
    const std::string root = handover.library_roots.at(library.name).string();
    if (root != handover.root) edits.prepend("CMAKE_PREFIX_PATH", root, k_path_separator);
    for (const std::string& name : kind.root_variables()) edits.set(name, root);
    const std::string stem = uppercase(kind.name);
    edits.set(stem + "_INCLUDE_DIR", root + "/include");
    edits.set(stem + "_LIB_DIR", root + "/lib");
    for (const std::string& name : {stem + "_LIBRARY", stem + "_LIBRARY_PATH"}) {
      const bool names_a_file = contains(Path(edits.current(name)).filename().string(), "lib" + kind.link_name);
      edits.set_if_present(name, names_a_file ? formatted("{}/lib/{}", root, library.file.filename()) : root + "/lib");
    }
  }
}

void set_architecture_variables(const Toolchain& toolchain, VariableEdits& edits) {
  const std::vector<Architecture>& architectures = toolchain.architectures;
  if (architectures.empty()) return;
  for (const ArchitectureVariable& variable : architecture_variables()) {
    const std::string value = variable.spelled(architectures);
    if (!value.empty() && (toolchain.architectures_are_pinned || edits.current(variable.name).empty()))
      edits.set(variable.name, value);
  }
}

}  // namespace cudapick
