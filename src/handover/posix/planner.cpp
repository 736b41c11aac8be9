#include "handover/planner.hpp"

#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "catalog/variables.hpp"
#include "discover/cuda_files.hpp"
#include "discover/nvcc_location.hpp"
#include "handover/build_files.hpp"
#include "handover/cross.hpp"
#include "handover/posix/launcher.hpp"
#include "handover/shims.hpp"
#include "handover/variables.hpp"
#include "handover/view.hpp"
#include "machine/typed_path.hpp"
#include "model/architecture_spelling.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr std::string_view k_project_hook =
#include "handover/posix/project_hook.cmake.inc"
    ;

std::string first_of(const Strings& reasons) {
  const auto found = std::ranges::find_if(reasons, [](const std::string& reason) { return !reason.empty(); });
  return found == reasons.end() ? "" : *found;
}

class PosixPlanner : public HandoverPlanner {
 public:
  PosixPlanner(Machine& machine, const Toolchain& toolchain, const MechanismKinds& disabled)
      : HandoverPlanner(machine, toolchain, disabled),
        m_foreign(machine, toolchain),
        m_survey(survey_machine(machine, toolchain, m_foreign)) {
    if (!enabled(MechanismKind::guard_headers)) m_survey.guards.clear();
    if (!enabled(MechanismKind::run_paths)) {
      m_survey.wrong_loaded_copy.clear();
      m_survey.misloaded_files.clear();
      m_survey.loader_lacks_runtime = false;
    }
    if (!enabled(MechanismKind::search_paths)) m_survey.wrong_header_path = m_survey.wrong_system_copy = "";
  }

 private:
  void locate_toolkit() override {
    m_view_reason = enabled(MechanismKind::view) ? reason_for_view() : "";
    m_handover.unaided = m_view_reason.empty() && m_survey.wrong_toolkit.empty() && m_survey.wrong_host.empty() &&
                         m_toolchain.architectures.empty() && m_toolchain.cuda_compiler != CudaCompiler::clang &&
                         m_foreign.misleading_variable(Contents::prefixes).empty();
    if (m_view_reason.empty()) {
      m_handover.root = m_handover.real_root = root_as_spelled();
      m_handover.nvcc = m_toolchain.toolkit.is_classic ? m_handover.root / "bin/nvcc" : m_toolchain.toolkit.nvcc;
    } else {
      m_view = plan_view(m_machine, m_toolchain, m_survey);
      if (enabled(MechanismKind::launcher)) m_plan.program_copies = {program_copy(m_machine)};
      place_view("/view");
      place_view(view_folder());
    }
    for (const Library& library : m_toolchain.libraries) {
      if (is_usable_prefix(library)) m_handover.library_roots[library.name] = library.prefix;
    }
    m_steering = plan_steering(m_machine, m_toolchain, m_handover, m_survey, m_disabled);
    m_handover.steering = add_file(".steering", steering_bytes(m_steering));
  }

  /// Starts one of this program's launchers, from a copy that outlives it.
  Strings launcher_command(const char* name) {
    const Path program = program_copy(m_machine);
    add_once(m_plan.program_copies, program);
    return {program.string(), name, m_handover.steering.string()};
  }

  Strings lead_for_clang() override {
    return m_steering.architectures.empty() ? Strings() : launcher_command("__clang");
  }

  void place_view(const Path& view) {
    m_handover.root = m_handover.view = view;
    m_handover.nvcc = view / "bin/nvcc";
    const bool has_other_files =
        !m_survey.wrong_layout.empty() || !m_toolchain.repaired_functions.empty() || !m_survey.guards.empty();
    m_handover.real_root = has_other_files ? view : root_as_spelled();
  }

  /// Whether builds find this library there under the names that they expect, and nothing that could displace another
  /// part.
  bool is_usable_prefix(const Library& library) {
    const LibraryKind& kind = library_kind(library.name);
    const Path headers = library.prefix / "include";
    return kind.is_separate && !library.is_static && is_plain_word(library.prefix.string()) &&
           m_machine.same_file(headers, library.include_dir) &&
           m_machine.same_file(library.prefix / "lib" / ("lib" + kind.link_name + ".so"), library.file) &&
           is_dedicated_folder(m_machine, headers) && !m_foreign.misleads(library.prefix, Contents::prefixes);
  }

  void arrange_files() override {
    add_link_flags(m_steering);
    if (has_view()) add_view(m_steering);
    if (enabled(MechanismKind::watcher)) {
      report(MechanismKind::watcher, "`run` sees each compile and link, and gives it the chosen folders",
             first_of({m_survey.wrong_default_folder, "a build may name another toolkit anywhere"}));
    }
  }

  [[nodiscard]] bool has_view() const { return !m_handover.view.empty(); }

  [[nodiscard]] std::string reason_for_launcher() const {
    if (!enabled(MechanismKind::launcher)) return "";
    return first_of({m_survey.wrong_host,
                     m_toolchain.architectures.empty() ? "" : "a bare nvcc must get the architectures",
                     m_survey.wrong_header_path, m_survey.wrong_loaded_copy, m_survey.wrong_default_folder});
  }

  [[nodiscard]] std::string reason_for_view() const {
    return first_of({m_survey.wrong_layout,
                     m_toolchain.repaired_functions.empty() ? "" : "it holds the repaired headers",
                     m_survey.guards.empty() ? "" : "it holds the guard headers", m_survey.wrong_system_copy,
                     m_survey.wrong_header_path, m_survey.wrong_runtime,
                     reason_for_launcher().empty() ? "" : "it holds the launcher"});
  }

  /// Named after all that it holds, so that it never changes once a build depends on it.
  Path view_folder() {
    const Steering steering = plan_steering(m_machine, m_toolchain, m_handover, m_survey, m_disabled);
    const Path program = m_plan.program_copies.empty() ? Path() : m_plan.program_copies[0];
    const std::string identity =
        m_view.fingerprint() + steering_bytes(steering) + launcher_script(m_toolchain, program, {});
    return m_machine.data_folder() / "views" /
           formatted("cuda-{}-{}", m_toolchain.toolkit.version.release(), digest(identity).substr(0, 12));
  }

  /// The user's own spelling, so that ccache and existing build folders see the paths that they know.
  Path root_as_spelled() {
    const Path on_path = program_behind_launchers(m_machine, "nvcc").parent_path().parent_path();
    for (const Path& root : {Path(m_machine.variable("CUDA_HOME")), Path(m_machine.variable("CUDA_PATH")), on_path}) {
      const bool is_clean = root.is_absolute() && is_plain_word(root.string());
      if (is_clean && m_machine.same_file(root, m_toolchain.toolkit.root)) return tidy_path(root);
    }
    return m_toolchain.toolkit.root;
  }

  [[nodiscard]] OwnFolders own_folders() const {
    const Path& root = m_handover.real_root;
    return {root, m_handover.root / (has_view() ? k_view_first_headers : "include"),
            root / (root == m_handover.view ? "lib" : "lib64")};
  }

  void clean_search_paths() override {
    const OwnFolders own = own_folders();
    Strings names;
    for (VariableChange& change : cleaned_search_paths(m_machine, m_foreign, own)) {
      names.push_back(change.name);
      m_edits.apply(std::move(change));
    }
    if (!names.empty())
      report(MechanismKind::search_paths, "other copies are taken out of " + listed(names, "and"),
             "they would be found first");
    if (!m_survey.wrong_system_copy.empty()) {
      m_edits.prepend("CPATH", own.headers.string(), k_path_separator);
      m_edits.prepend("LIBRARY_PATH", own.libraries.string(), k_path_separator);
      report(MechanismKind::search_paths, "CPATH, LIBRARY_PATH and links lead to the chosen copies first",
             m_survey.wrong_system_copy);
    }
    // Flags stay in a build folder, while the variables come back in the next shell.
    if (!m_survey.wrong_system_copy.empty() || !m_survey.wrong_header_path.empty())
      m_handover.compile_flags = {"-I" + own.headers.string()};
  }

  void set_variables() override {
    set_root_variables(m_machine, m_handover, m_edits);
    set_host_variables(m_machine, m_toolchain, m_survey, m_edits);
    set_library_variables(m_toolchain, m_handover, m_edits);

    report(MechanismKind::variables,
           m_handover.unaided ? "CUDA_HOME and CUDA_PATH name the toolkit"
                              : "every root variable names the toolkit, and its nvcc is first on PATH",
           first_of({m_survey.wrong_toolkit, has_view() ? "builds must use the view" : "", m_survey.wrong_host,
                     "some builds read nothing else"}));
  }

  void add_link_flags(const Steering& steering) {
    Strings folders;
    std::vector<Path> run_paths =
        m_survey.wrong_loaded_copy.empty() ? std::vector<Path>() : steering.needed_run_folders;
    if (!run_paths.empty()) {
      report(MechanismKind::run_paths,
             "programs that take these libraries look in " + listed(texts_of(run_paths), "and"),
             m_survey.wrong_loaded_copy);
    }
    if (!steering.runtime_dir.empty()) {
      folders.push_back("-L" + steering.runtime_dir.string());
      if (!steering.runtime_run_folder.empty()) add_once(run_paths, steering.runtime_run_folder);
      report(MechanismKind::run_paths, formatted("links take {} first", needed_runtime(m_toolchain).file),
             m_survey.wrong_runtime);
    }
    if (!m_survey.wrong_system_copy.empty()) folders.push_back("-L" + own_folders().libraries.string());
    Strings& flags = m_handover.link_flags;
    flags = folders;
    const auto is_dependent = [&](const Library& library) {
      return has(steering.dependent_files, m_machine.real(library.file));
    };
    if (std::ranges::any_of(m_toolchain.libraries, is_dependent) && !m_survey.wrong_loaded_copy.empty())
      append(flags, {"-Xlinker", "--disable-new-dtags"});
    // Makefiles give such flags to nvcc as well, which refuses -Wl.
    for (const Path& folder : run_paths) append(flags, {"-Xlinker", "-rpath=" + folder.string()});
    add_link_variable("LDFLAGS", sh_command(folders), ' ');
    add_link_variable("LD_RUN_PATH", joined(texts_of(run_paths), ":"), k_path_separator);
  }

  void add_link_variable(const std::string& name, const std::string& lead, char separator) {
    const std::string before = m_edits.current(name);
    m_edits.prepend(name, lead, separator);
    if (m_edits.current(name) != before) m_handover.link_variables.push_back({name, lead, separator});
  }

  void add_view(const Steering& steering) {
    const Path& view = m_handover.view;
    FileTree tree = std::move(m_view);
    report(MechanismKind::view, view.string(), m_view_reason);
    if (enabled(MechanismKind::launcher)) {
      tree.write("bin/nvcc", launcher_script(m_toolchain, m_plan.program_copies[0], m_handover.steering), true);
      report(MechanismKind::launcher, "the view's nvcc carries " + m_toolchain.ccbin().string(),
             first_of({reason_for_launcher(), "a later shell may have other defaults"}));
    } else {
      tree.write("bin/nvcc", bare_launcher_script(steering.nvcc), true);
    }
    if (!m_toolchain.repaired_functions.empty()) {
      report(MechanismKind::header_repair,
             "the view's crt/math_functions.h declares " + listed(m_toolchain.repaired_functions, "and") + " noexcept",
             formatted("glibc {} does, and the trial fails without", m_toolchain.host.glibc));
    }
    if (!m_survey.guards.empty()) {
      report(MechanismKind::guard_headers, joined(mapped(m_survey.guards, &Guard::header), ", ") + " stop the build",
             formatted("{} lacks them, and another release's would be found", title(m_toolchain.toolkit)));
    }
    m_plan.folders[view] = std::move(tree);
  }

  /// A script for `.`, with the variables through which a project finds the toolchain.
  [[nodiscard]] std::string exported_variables() const {
    std::string script = "# Written by cudapick.\n";
    for (const auto& [name, value, separator] : m_edits.changes()) {
      if (separator == 0 && value) script += formatted("export {}={}\n", name, sh_quoted(*value));
    }
    return script +
           formatted("export PATH={}:\"$PATH\" CMAKE_PREFIX_PATH={}\"${{CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}}\"\n",
                     sh_quoted(m_handover.nvcc.parent_path().string()), sh_quoted(m_handover.real_root.string()));
  }

  Path add_project_hook() {
    const Strings link = launcher_command("__link");
    const std::string external = sh_command({".", add_file(".sh", exported_variables()).string()}) + " &&";
    return add_file(
        ".cmake",
        formatted("set(_cudapick_program {})\nset(_cudapick_link {})\nset(_cudapick_external {})\n{}",
                  cmake_quoted(link[0]), cmake_quoted(sh_command(link)), cmake_quoted(external), k_project_hook));
  }

  void add_stand_ins() override {
    if (!m_handover.unaided) {
      m_handover.cmake_script = add_file(".cmake", cmake_script(m_handover, add_project_hook()));
      // Meson adds a compiler cache by itself only to a compiler that it finds by itself.
      const Path launcher =
          first_of({m_machine.find_program("sccache").string(), m_machine.find_program("ccache").string()});
      m_handover.meson_file =
          add_file(".ini", meson_native_file(m_handover, launcher) + cross_meson_lines(m_machine, m_toolchain));
      const std::string arguments = m_edits.current("CMAKE_ARGS");
      m_edits.apply(
          {"CMAKE_ARGS", formatted("{}{}-C{}", arguments, arguments.empty() ? "" : " ", m_handover.cmake_script), ' '});
    }
    const Path folder = plan_shims(m_machine, m_plan);
    if (folder.empty()) return;
    m_edits.prepend("PATH", folder.string(), k_path_separator);
    report(MechanismKind::shims,
           m_handover.unaided ? "cmake and meson are watched, and given nothing"
                              : formatted("cmake gets -C {}, and meson a native file", m_handover.cmake_script),
           m_handover.unaided ? "a build folder or a -D flag may name another toolkit"
                              : "projects' own finders ignore variables");
  }

  ForeignFolders m_foreign;
  Survey m_survey;
  std::string m_view_reason;
  FileTree m_view;
  Steering m_steering;
};

}  // namespace

std::unique_ptr<HandoverPlanner> planner_for(Machine& machine, const Toolchain& toolchain,
                                             const MechanismKinds& disabled) {
  return std::make_unique<PosixPlanner>(machine, toolchain, disabled);
}

}  // namespace cudapick
