#include "discover/toolkits.hpp"

#include "catalog/codes.hpp"
#include "catalog/compiler_names.hpp"
#include "catalog/layouts.hpp"
#include "catalog/variables.hpp"
#include "discover/candidates.hpp"
#include "discover/compilers.hpp"
#include "discover/nvcc_location.hpp"
#include "discover/toolkit_probe.hpp"
#include "discover/windows/saved_variables.hpp"
#include "machine/typed_path.hpp"
#include "os/shell_hints.hpp"
#include "os/system.hpp"
#include "request/needs.hpp"

namespace cudapick {
namespace {

bool names_a_program(const std::string& variable) { return is_variable_that(Use::names_nvcc, variable); }

/// Login profiles set a variable to the default toolkit whatever the user wants.
bool is_default_nvcc([[maybe_unused]] Machine& machine, const Path& nvcc) {
  if constexpr (k_on_windows) return windows::is_installers_nvcc(machine, nvcc);
  return std::ranges::any_of(default_roots(), [&](const Path& root) { return nvcc == root / "bin/nvcc"; });
}

class ToolkitSearch {
 public:
  ToolkitSearch(Machine& machine, std::vector<Finding>& findings) : m_machine(machine), m_findings(findings) {}

  void add_request(const Needs& needs) {
    for (const auto& [setting, demand] : needs.toolkits) {
      if (demand) continue;
      for (const Path& nvcc : programs_named_by(setting.value, true)) add(nvcc, setting.origin);
    }
  }

  void add_variable(const std::string& name, Rank rank, int order) {
    const std::string value = m_machine.variable(name);
    if (cleaned(value).empty()) return;
    if (name == "CUDACXX" && names_other_cuda_compiler(m_machine, value)) {
      for (const Path& nvcc : programs_named_by(cuda_path_in(value), false))
        add(nvcc, {is_default_nvcc(m_machine, nvcc) ? Rank::preference : rank, order, name});
      return;
    }
    const std::vector<Path> programs = programs_named_by(value, names_a_program(name));
    if (programs.empty()) {
      if (rank == Rank::variable) warn_of_dangling(name, value);
      return;
    }
    std::vector<Path> distinct;
    for (const Path& nvcc : programs) add_once(distinct, locate_nvcc(m_machine, nvcc));
    const bool is_ambiguous = distinct.size() > 1;
    for (const Path& nvcc : programs) {
      add(nvcc, {is_ambiguous || is_default_nvcc(m_machine, nvcc) ? Rank::preference : rank, order++, name});
    }
    if (rank == Rank::variable) warn_of_repair(name, value, programs[0], is_ambiguous);
  }

  void add_search_path() {
    int order = 0;
    for (const Path& nvcc : m_machine.programs("nvcc")) add(nvcc, {Rank::search_path, order++, "PATH"});
  }

  void add_place(const Place& place) {
    if (const Path nvcc = program_file(place.prefix / "bin/nvcc"); m_machine.is_program(nvcc))
      return add(nvcc, place.origin);
    if (!is_toolkit_remnant(m_machine, place.prefix)) return;
    const Path root = m_machine.real(place.prefix);
    m_candidates.add(root.string(), {Rank::other, 0, place.origin.source, place.origin.via},
                     [this, root] { return examine_remnant(m_machine, root); });
  }

  std::vector<Toolkit> finish(Reach reach) {
    if (reach == Reach::likely) m_candidates.keep_likely();
    return m_candidates.examine_all();
  }

 private:
  void add(const Path& path, const Origin& origin) {
    if (!is_trusted(m_machine, path, origin)) return;
    const Path nvcc = locate_nvcc(m_machine, path);
    if (nvcc.empty() || !is_trusted(m_machine, nvcc, origin)) return;
    m_candidates.add(nvcc.string(), origin, [this, nvcc] { return examine_toolkit(m_machine, nvcc); });
  }

  std::vector<Path> programs_named_by(const std::string& value, bool may_be_command) {
    std::vector<Path> paths = typed_paths(m_machine, value);
    if (const Strings words = typed_command(m_machine, value); may_be_command && !words.empty()) {
      const Path program = words[0];
      const bool is_searched = !program.has_parent_path() || is_compiler_launcher(m_machine.real(program));
      const Path found = is_searched ? program_behind_launchers(m_machine, program.filename().string()) : program;
      if (m_machine.is_program(found)) paths = {found};
    }
    std::vector<Path> programs;
    for (const Path& path : paths) {
      if (const Path nvcc = nvcc_named_by(m_machine, path); !nvcc.empty()) add_once(programs, nvcc);
    }
    return programs;
  }

  void warn_of_dangling(const std::string& name, const std::string& value) {
    const std::vector<Path> paths = typed_paths(m_machine, value);
    const bool exists = std::ranges::any_of(paths, [&](const Path& path) { return m_machine.exists(path); });
    m_findings.push_back({code::nvcc_path_dangling, Severity::warning,
                          formatted("{} is {}, which {}, so it was passed over", name, cleaned(value),
                                    exists ? "holds no nvcc" : "does not exist"),
                          formatted("`{}`, or set it to a toolkit that `cudapick list` shows", unset_hint(name))});
  }

  void warn_of_repair(const std::string& name, const std::string& value, const Path& nvcc, bool is_ambiguous) {
    const Path meant = names_a_program(name) ? nvcc : nvcc.parent_path().parent_path();
    const bool is_clean = names_a_program(name) ? value == cleaned(value) && !m_machine.is_folder(value)
                                                : tidy_path(value) == meant || tidy_path(value) == "/usr/lib/cuda" ||
                                                      (name == "CUDAToolkit_ROOT" && contains(value, ";"));
    if (is_clean && !is_ambiguous && !has(value, k_path_separator)) return;
    const std::string shown = replaced(replaced(value, "\r", "\\r"), "\n", "\\n");
    m_findings.push_back({code::cuda_home_malformed, Severity::warning,
                          is_ambiguous
                              ? formatted("{} is `{}`, which names several toolkits, so it pins none", name, shown)
                              : formatted("{} is `{}`; it was read as {}", name, shown, meant),
                          formatted("`{}`", set_hint(name, meant.string()))});
  }

  Machine& m_machine;
  std::vector<Finding>& m_findings;
  Candidates<Toolkit> m_candidates;
};

}  // namespace

std::vector<Toolkit> find_toolkits(Machine& machine, const Needs& needs, const Places& places, Reach reach,
                                   std::vector<Finding>& findings) {
  constexpr int k_room_for_a_list = 100;
  ToolkitSearch search(machine, findings);
  search.add_request(needs);
  int order = 0;
  for (const std::string& name : variables_that(Use::pins_toolkit))
    search.add_variable(name, Rank::variable, order += k_room_for_a_list);
  for (const std::string& name : variables_that(Use::prefers_toolkit))
    search.add_variable(name, Rank::preference, order += k_room_for_a_list);
  search.add_search_path();
  for (const Place& place : places) search.add_place(place);
  return search.finish(reach);
}

}  // namespace cudapick
