#include "handover/planner.hpp"

#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "catalog/variables.hpp"
#include "discover/windows/msvc.hpp"
#include "discover/windows/visual_studio.hpp"
#include "handover/build_files.hpp"
#include "handover/file_tree.hpp"
#include "handover/windows/developer_shell.hpp"
#include "handover/windows/generator_files.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick::windows {
namespace {

/// There is no view of the toolkit and no launcher here, since links need a privilege that most accounts lack.
class MsvcPlanner : public HandoverPlanner {
 public:
  using HandoverPlanner::HandoverPlanner;

 private:
  void locate_toolkit() override {
    m_handover.root = m_toolkit.root;
    m_handover.nvcc = m_toolkit.nvcc;
  }

  void set_variables() override {
    set_compiler_variables();
    set_toolkit_variables();
    for (const Library& library : m_toolchain.libraries) set_variables_of(library);
  }

  void arrange_files() override {
    // Visual Studio generators warn of a host compiler, and the others take the cl that is on PATH.
    std::erase_if(m_handover.cmake_variables, [](const CMakeVariable& v) { return v.name.ends_with("HOST_COMPILER"); });
  }

  void add_stand_ins() override {
    steer_cmake();
    add_shim();
  }

  void put_first(const char* variable, const std::vector<Path>& folders) {
    m_edits.prepend(variable, joined(texts_of(folders), ";"), ';');
  }

  /// PATH keeps other toolkits, behind the chosen one, because installed programs load their DLLs through it.
  void clean_search_paths() override {
    bool has_foreign_prefix = false;
    const auto is_foreign = [&](const Path& folder) {
      const Path root = without_subfolder(folder);
      if (!m_machine.is_program(root / "bin/nvcc.exe") || m_machine.same_file(root, m_toolkit.root)) return false;
      // A conda environment holds much else that the build may need.
      const bool is_shared = m_machine.is_folder(root.parent_path() / "conda-meta");
      has_foreign_prefix = has_foreign_prefix || is_shared;
      return !is_shared;
    };
    Strings names = variables_that(Use::msvc_search_path);
    std::erase_if(names, [&](const std::string& name) { return !drop_entries(m_edits, name, is_foreign); });
    if (names.empty() && !has_foreign_prefix) return;
    put_first("INCLUDE", m_toolkit.include_dirs);
    put_first("LIB", m_toolkit.library_dirs);
    put_first("CMAKE_PREFIX_PATH", {m_toolkit.root});
    report(MechanismKind::search_paths, "INCLUDE, LIB and CMAKE_PREFIX_PATH lead to the chosen toolkit",
           "they named another");
  }

  void set_compiler_variables() {
    const Compiler& host = m_toolchain.host;
    if (enter_developer_shell(m_machine, host, m_edits)) {
      report(MechanismKind::variables, formatted("those of vcvarsall for {} of {}", title(host), host.studio.name),
             "Ninja, NMake, setuptools and nvcc take the compiler from them");
    }
    // setuptools would otherwise enter the newest default toolset, and torch would refuse to build.
    for (const char* name : {"DISTUTILS_USE_SDK", "MSSDK"}) m_edits.set(name, "1");
    for (const std::string& name : variables_that(Use::names_host)) m_edits.set_if_present(name, host.cxx.string());
    // CMake and Meson prefer a MinGW on PATH to cl.
    const bool has_mingw = !m_machine.programs("c++").empty() || !m_machine.programs("g++").empty();
    for (const std::string& name : variables_that(Use::names_project_compiler)) {
      const std::string value = m_edits.current(name);
      const bool is_a_cl = lowercase(Path(cleaned(value)).filename().string()) == "cl.exe";
      if (value.empty() ? has_mingw : is_a_cl || !suits_msvc(m_machine, value)) m_edits.set(name, "cl");
    }
  }

  void set_toolkit_variables() {
    const std::string root = m_toolkit.root.string();
    for (const std::string& name : variables_that(Use::root_on_windows)) m_edits.set(name, root);
    m_edits.set(formatted("CUDA_PATH_V{}_{}", m_toolkit.version.major(), m_toolkit.version.minor()), root);
    // NVIDIA's MSBuild files read this before any other, and append to it.
    m_edits.set("CUDATOOLKITDIR", root + "\\");
    for (const std::string& name : variables_that(Use::root_when_steering)) m_edits.set_if_present(name, root);
    m_edits.set_if_present("CUDA_BIN_PATH", m_toolkit.nvcc.parent_path().string());
    for (const std::string& name : variables_that(Use::names_nvcc)) {
      const Strings words = typed_command(m_machine, m_edits.current(name));
      const bool is_right = !words.empty() && m_machine.same_file(m_machine.find_program(words[0]), m_toolkit.nvcc);
      if (!words.empty() && !is_right && !contains(words[0], "clang")) m_edits.set(name, m_toolkit.nvcc.string());
    }
    put_first("PATH", m_toolkit.tool_dirs);
    report(MechanismKind::variables,
           "every root variable names the toolkit, and its programs and DLLs are first on PATH",
           "MSBuild, CMake and torch each read another");
  }

  /// Finders expect `include` and `lib\x64` directly below a root. The copies are small, as the DLLs stay behind.
  Path plain_root_of(const Library& library) {
    if (library.include_dir.parent_path() == library.prefix || !enabled(MechanismKind::view)) return library.prefix;
    FileTree tree;
    for (const auto& [from, to] :
         {std::pair(library.include_dir, "include"), std::pair(library.file.parent_path(), "lib\\x64")}) {
      for (const Path& file : m_machine.children(from)) {
        if (auto bytes = m_machine.read(file)) tree.write(Path(to) / file.filename(), std::move(*bytes));
      }
    }
    Path root = m_machine.data_folder() / "views" /
                formatted("{}-{}-{}", library.name, library.version, digest(library.file.string()).substr(0, 12));
    m_plan.folders[root] = std::move(tree);
    report(MechanismKind::view, root.string(), title(library) + " keeps its files in a folder for each CUDA release");
    return root;
  }

  void set_variables_of(const Library& library) {
    const LibraryKind& kind = library_kind(library.name);
    if (!kind.is_separate) return;
    const Path root = plain_root_of(library);
    for (const std::string& name : kind.root_variables()) m_edits.set(name, root.string());
    for (CMakeVariable& variable : m_handover.cmake_variables) {
      if (variable.name == kind.root_variables()[0]) variable.value = root.generic_string();
    }
    const std::string stem = uppercase(kind.name);
    const Path libraries = library.file.parent_path();
    m_edits.set(stem + "_INCLUDE_DIR", library.include_dir.string());
    m_edits.set(stem + "_LIB_DIR", libraries.string());
    for (const std::string& name : {stem + "_LIBRARY", stem + "_LIBRARY_PATH"})
      m_edits.set_if_present(name, (m_machine.is_file(m_edits.current(name)) ? library.file : libraries).string());
    for (const char* name : {"INCLUDE", "CMAKE_INCLUDE_PATH"}) put_first(name, {library.include_dir});
    for (const char* name : {"LIB", "CMAKE_LIBRARY_PATH"}) put_first(name, {libraries});
    put_first("PATH", {library.dll.parent_path()});
  }

  void choose_generator() {
    if (m_machine.is_set("CMAKE_GENERATOR")) return;
    const VisualStudio& studio = m_toolchain.host.studio;
    const auto is_newer = [&](const VisualStudio& other) { return other.version.major() > studio.version.major(); };
    if (!can_use_msbuild(m_machine, m_toolchain)) {
      m_edits.set("CMAKE_GENERATOR", "Ninja");
      report(MechanismKind::shims, "CMake's default generator is Ninja",
             "there are no MSBuild files for " + title(m_toolkit));
    } else if (!studio.is_registered || std::ranges::any_of(find_studios(m_machine), is_newer)) {
      m_edits.set("CMAKE_GENERATOR", generator_name(studio));
      report(MechanismKind::shims, "CMake's default generator is " + generator_name(studio), "it would take another");
    }
  }

  void steer_cmake() {
    const Path steering = add_file(".cmake", steering_script(m_toolchain));
    m_handover.cmake_script = add_file(".cmake", cmake_script(m_handover) + include_before_project(steering));
    m_handover.meson_file = add_file(".ini", meson_native_file(m_handover, {}));
    // Its readers split it at spaces, and some know no quotes.
    if (const std::string script = m_handover.cmake_script.generic_string(); !contains(script, " "))
      m_edits.apply({"CMAKE_ARGS", std::string(trimmed(m_edits.current("CMAKE_ARGS") + " -C" + script)), ' '});
    choose_generator();

    const std::string reason = reason_to_steer(m_machine, m_toolchain);
    if (reason.empty() || !can_use_msbuild(m_machine, m_toolchain)) return;
    const Path users = tidy_path(cleaned(m_machine.variable("CMAKE_TOOLCHAIN_FILE")));
    const Path chained = add_file(".cmake", chained_toolchain_file(users, steering));
    m_edits.set("CMAKE_TOOLCHAIN_FILE", chained.generic_string());
    report(MechanismKind::shims,
           "CMAKE_TOOLCHAIN_FILE names the instance and toolset for a CMake that is called by its path", reason);
  }

  void add_shim() {
    const Path& program = m_machine.program();
    const std::string identity = program.string() + stamp_reply(m_machine.watch(program));
    // A developer shell's PATH may bring the first CMake.
    Strings tools;
    for (const std::string tool : {"cmake", "meson"}) {
      const auto holds = [&](const std::string& folder) {
        return m_machine.is_program(Path(folder) / (tool + ".exe"));
      };
      if (std::ranges::any_of(split(m_edits.current("PATH"), ";"), holds)) tools.push_back(tool);
    }
    if (tools.empty()) return;
    const Path folder = m_machine.data_folder() / "shims" / digest(identity + joined(tools, "")).substr(0, 12);
    for (const std::string& tool : tools) m_plan.program_copies.push_back(folder / program_file(tool));
    put_first("PATH", {folder});
    report(MechanismKind::shims, formatted("cmake gets -C {}", m_handover.cmake_script),
           "a Visual Studio generator ignores variables, and a build's -G or -T may name other parts");
  }

  const Toolkit& m_toolkit = m_toolchain.toolkit;
};

}  // namespace

}  // namespace cudapick::windows

namespace cudapick {

std::unique_ptr<HandoverPlanner> planner_for(Machine& machine, const Toolchain& toolchain,
                                             const MechanismKinds& disabled) {
  return std::make_unique<windows::MsvcPlanner>(machine, toolchain, disabled);
}

}  // namespace cudapick
