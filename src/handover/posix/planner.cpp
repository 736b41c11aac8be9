#include "handover/planner.hpp"

#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "discover/additions.hpp"
#include "handover/build_files.hpp"
#include "handover/launcher.hpp"
#include "handover/shims.hpp"
#include "handover/variables.hpp"
#include "handover/view.hpp"
#include "machine/typed_path.hpp"
#include "model/architecture_spelling.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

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
      m_survey.loader_lacks_runtime = false;
    }
    if (!enabled(MechanismKind::search_paths)) m_survey.wrong_header_path = m_survey.wrong_system_copy = "";
  }

 private:
  void locate_toolkit() override {
    m_view_reason = enabled(MechanismKind::view) ? reason_for_view() : "";
    m_handover.unaided = m_view_reason.empty() && m_survey.wrong_toolkit.empty() && m_survey.wrong_host.empty() &&
                         m_toolchain.architectures.empty() && m_foreign.misleading_variable(Contents::prefixes).empty();
    m_handover.view = m_view_reason.empty() ? Path() : view_folder();
    m_handover.root = m_view_reason.empty() ? root_as_spelled() : m_handover.view;
    const bool is_in_root = !m_view_reason.empty() || m_toolchain.toolkit.is_classic;
    m_handover.nvcc = is_in_root ? m_handover.root / "bin/nvcc" : m_toolchain.toolkit.nvcc;
  }

  void arrange_files() override {
    add_link_flags();
    if (has_view()) add_view();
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

  /// Named after everything that a build folder relies on. The rest is brought up to date in place.
  Path view_folder() {
    const Toolkit& toolkit = m_toolchain.toolkit;
    const Compiler& host = m_toolchain.host;
    Strings identity = {toolkit.nvcc.string(),
                        toolkit.version.text(),
                        host.cxx.string(),
                        host.version.text(),
                        host.glibc.text(),
                        m_toolchain.host_is_pinned ? "pinned" : "",
                        describe(m_toolchain.architectures),
                        needed_runtime(m_toolchain).file.string(),
                        joined(mapped(m_disabled, [](MechanismKind kind) { return name_of(kind); }), ",")};
    for (const std::string& reason : {m_survey.wrong_loaded_copy, m_survey.wrong_system_copy, m_survey.wrong_runtime}) {
      identity.emplace_back(reason.empty() ? "" : "needed");
    }
    append(identity, m_toolchain.repaired_functions);
    for (const Guard& guard : m_survey.guards) identity.push_back(guard.header);
    for (const Library& library : m_toolchain.libraries)
      append(identity, {library.file.string(), library.version.text()});
    for (const Library& component : added_components(toolkit))
      append(identity, {component.include_dir.string(), component.version.text()});
    const std::string name =
        formatted("cuda-{}-{}", toolkit.version.release(), digest(joined(identity, "\n")).substr(0, 12));
    return m_machine.data_folder() / "views" / name;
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
    const Path& root = m_handover.root;
    return {root, root / (has_view() ? k_view_first_headers : "include"), root / (has_view() ? "lib" : "lib64")};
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
      report(MechanismKind::search_paths, "CPATH, LIBRARY_PATH and LDFLAGS lead to the chosen copies first",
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

  void add_link_flags() {
    Strings& flags = m_handover.link_flags;
    std::vector<Path> run_paths;
    if (has_view() && !m_survey.wrong_runtime.empty()) {
      const Path runtime = m_handover.view / k_view_runtime;
      flags.push_back("-L" + runtime.string());
      if (m_survey.loader_lacks_runtime) run_paths.push_back(runtime);
      report(MechanismKind::run_paths, formatted("links take {} first", needed_runtime(m_toolchain).file),
             m_survey.wrong_runtime);
    }
    if (!m_survey.wrong_system_copy.empty()) flags.push_back("-L" + own_folders().libraries.string());
    if (!m_survey.wrong_loaded_copy.empty()) {
      // The toolkit's own folder where that is enough: it outlives the view.
      const bool is_one_folder = m_survey.wrong_layout.empty() || !has_view();
      run_paths.push_back(is_one_folder ? m_toolchain.toolkit.cudart.parent_path() : own_folders().libraries);
      report(MechanismKind::run_paths, formatted("programs look in {}", run_paths.back()), m_survey.wrong_loaded_copy);
      // A DT_RUNPATH does not reach the libraries that a library loads.
      const auto needs_ours = [](const Library& library) {
        return !library_kind(library.name).version_function.empty() && !library.has_run_path;
      };
      if (std::ranges::any_of(m_toolchain.libraries, needs_ours)) append(flags, {"-Xlinker", "--disable-new-dtags"});
    }
    // Makefiles give LDFLAGS to nvcc as well, which refuses -Wl.
    for (const Path& folder : run_paths) append(flags, {"-Xlinker", "-rpath=" + folder.string()});
    m_edits.prepend("LDFLAGS", sh_command(flags), ' ');
    m_edits.prepend("LD_RUN_PATH", joined(texts_of(run_paths), ":"), k_path_separator);
  }

  void add_view() {
    const Path& view = m_handover.view;
    FileTree tree = plan_view(m_machine, m_toolchain, m_survey);
    report(MechanismKind::view, view.string(), m_view_reason);
    if (enabled(MechanismKind::launcher)) {
      tree.write("bin/nvcc", launcher_script(m_toolchain, view, m_handover.link_flags), true);
      tree.link(k_view_program, m_machine.program());
      report(MechanismKind::launcher, "the view's nvcc carries " + m_toolchain.host.cxx.string(),
             first_of({reason_for_launcher(), "a later shell may have other defaults"}));
    } else {
      tree.write("bin/nvcc", bare_launcher_script(view), true);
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

  void add_stand_ins() override {
    if (!m_handover.unaided) {
      m_handover.cmake_script = add_file(".cmake", cmake_script(m_handover));
      // Meson adds a compiler cache by itself only to a compiler that it finds by itself.
      const Path launcher =
          first_of({m_machine.find_program("sccache").string(), m_machine.find_program("ccache").string()});
      m_handover.meson_file = add_file(".ini", meson_native_file(m_handover, launcher));
      const std::string arguments = m_edits.current("CMAKE_ARGS");
      m_edits.apply(
          {"CMAKE_ARGS", formatted("{}{}-C{}", arguments, arguments.empty() ? "" : " ", m_handover.cmake_script), ' '});
    }
    const bool watches_make = has_view() && !m_survey.wrong_default_folder.empty();
    const Path folder = plan_shims(m_machine, m_toolchain, watches_make ? m_handover.view : Path(), m_plan);
    if (folder.empty()) return;
    m_edits.prepend("PATH", folder.string(), k_path_separator);
    report(MechanismKind::shims,
           m_handover.unaided ? "cmake and meson are watched, and given nothing"
                              : formatted("cmake gets -C {}, and meson a native file", m_handover.cmake_script),
           m_handover.unaided ? "a build folder or a -D flag may name another toolkit"
                              : "projects' own finders ignore variables");
    if (watches_make) {
      report(MechanismKind::shims, "a Makefile that spells out /usr/local/cuda's folders gets the chosen ones first",
             m_survey.wrong_default_folder);
    }
  }

  ForeignFolders m_foreign;
  Survey m_survey;
  std::string m_view_reason;
};

}  // namespace

std::unique_ptr<HandoverPlanner> planner_for(Machine& machine, const Toolchain& toolchain,
                                             const MechanismKinds& disabled) {
  return std::make_unique<PosixPlanner>(machine, toolchain, disabled);
}

}  // namespace cudapick
