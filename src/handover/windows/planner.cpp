#include "handover/planner.hpp"

#include "catalog/file_names.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "catalog/variables.hpp"
#include "discover/windows/cmake_program.hpp"
#include "discover/windows/msvc.hpp"
#include "discover/windows/visual_studio.hpp"
#include "handover/build_files.hpp"
#include "handover/file_tree.hpp"
#include "handover/windows/developer_shell.hpp"
#include "handover/windows/generator_files.hpp"
#include "handover/windows/import_libraries.hpp"
#include "handover/windows/long_path.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"
#include "os/windows/paths.hpp"
#include "os/windows/temporary.hpp"

namespace cudapick::windows {
namespace {

/// There is no view of the toolkit and no launcher here, since links need a privilege that most accounts lack.
class MsvcPlanner : public HandoverPlanner {
 public:
  using HandoverPlanner::HandoverPlanner;

 private:
  void locate_toolkit() override {
    m_handover.root = in_code_page(m_toolkit.root);
    m_handover.nvcc = m_handover.root / m_toolkit.nvcc.lexically_relative(m_toolkit.root);
  }

  void set_variables() override {
    set_compiler_variables();
    set_toolkit_variables();
    for (const Library& library : m_toolchain.libraries) set_variables_of(library);
    supply_import_libraries();
    set_temporary_folder();
  }

  void arrange_files() override {
    // Visual Studio generators warn of a host compiler, and the others take the cl that is on PATH.
    std::erase_if(m_handover.cmake_variables, [](const CMakeVariable& v) { return v.name.ends_with("HOST_COMPILER"); });
    if (enabled(MechanismKind::variables)) keep_path_short();
  }

  void add_stand_ins() override {
    steer_cmake();
    add_shim();
  }

  void put_first(const char* variable, const std::vector<Path>& folders) {
    m_edits.prepend(variable, joined(texts_of(mapped(folders, in_code_page)), ";"), ';');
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
    const std::string root = m_handover.root.string();
    for (const std::string& name : variables_that(Use::root_on_windows)) m_edits.set(name, root);
    m_edits.set(formatted("CUDA_PATH_V{}_{}", m_toolkit.version.major(), m_toolkit.version.minor()), root);
    // NVIDIA's MSBuild files read this before any other, and append to it.
    m_edits.set("CUDATOOLKITDIR", root + "\\");
    for (const std::string& name : variables_that(Use::root_when_steering)) m_edits.set_if_present(name, root);
    m_edits.set_if_present("CUDA_BIN_PATH", m_handover.nvcc.parent_path().string());
    for (const std::string& name : variables_that(Use::names_nvcc)) {
      const Strings words = typed_command(m_machine, m_edits.current(name));
      const bool is_right = !words.empty() && m_machine.same_file(m_machine.find_program(words[0]), m_toolkit.nvcc);
      if (!words.empty() && !is_right && !contains(words[0], "clang")) m_edits.set(name, m_handover.nvcc.string());
    }
    put_first("PATH", m_toolkit.tool_dirs);
    report(MechanismKind::variables,
           "every root variable names the toolkit, and its programs and DLLs are first on PATH",
           "MSBuild, CMake and torch each read another");
    add_unusual_folders("INCLUDE", m_toolkit.include_dirs, "include");
    add_unusual_folders("LIB", m_toolkit.library_dirs, "lib\\x64");
    add_flag_for_own_headers();
  }

  /// Builds name only the folder that NVIDIA's installer has, and conda's toolkit keeps files in others too.
  void add_unusual_folders(const char* variable, std::vector<Path> folders, const char* usual) {
    std::erase(folders, m_toolkit.root / usual);
    if (m_toolkit.layout != Layout::conda) std::erase(folders, m_toolkit.root / "lib");
    append_entries(m_edits, variable, texts_of(folders));
  }

  /// Ahead of a build's own flags, which may switch it off again.
  void add_flag_for_own_headers() {
    const std::string flag = flag_for_own_headers(m_machine, m_toolkit);
    if (flag.empty() || contains(m_edits.current("NVCC_PREPEND_FLAGS"), flag)) return;
    m_edits.prepend("NVCC_PREPEND_FLAGS", flag, ' ');
    report(MechanismKind::variables, "nvcc gets " + flag,
           formatted("Thrust, CUB and libcu++ of {} stop without it", title(m_toolkit)));
  }

  void set_temporary_folder() {
    for (const char* name : {"TMP", "TEMP"}) {
      const Path given = m_machine.variable(name);
      if (suits_nvcc_as_temporary(given) && m_machine.is_folder(given)) continue;
      const Path folder = temporary_folder_for_nvcc(given.empty() ? Path(m_machine.variable("TEMP")) : given);
      if (!m_machine.is_folder(folder)) continue;
      m_edits.set(name, folder.string());
      report(MechanismKind::variables, formatted("{} is {}", name, folder),
             "nvcc needs a folder whose name has no space or unusual character");
    }
  }

  void keep_path_short() {
    const std::string path = m_edits.current("PATH");
    constexpr size_t k_rest_of_shim_folder = 24;
    const size_t limit =
        longest_path_for(m_toolchain) - m_machine.data_folder().native().size() - k_rest_of_shim_folder;
    if (path.size() <= limit) return;
    m_edits.apply({"PATH", shortened_path(m_machine, path, limit), ';'});
    report(MechanismKind::variables, "PATH loses repeated and missing folders, and may have 8.3 names",
           "nvcc starts its tools through cmd, for which it was too long");
  }

  Path add_view(const std::string& name, const Path& origin, FileTree tree, const std::string& reason) {
    Path root = m_machine.data_folder() / "views" / formatted("{}-{}", name, digest(origin.string()).substr(0, 12));
    m_plan.folders[root] = std::move(tree);
    report(MechanismKind::view, root.string(), reason);
    return root;
  }

  void add_import_libraries(const Library& library, FileTree& tree) {
    for (auto& [name, bytes] : make_import_libraries(m_machine, m_toolchain.host, library))
      tree.write(Path("lib\\x64") / name, std::move(bytes));
  }

  /// For all of the toolkit's components, since a build may link one that was not asked for.
  void supply_import_libraries() {
    const std::vector<Library> bare = filtered(m_toolkit.components, lacks_import_library);
    if (bare.empty() || !enabled(MechanismKind::view)) return;
    FileTree tree;
    for (const Library& component : bare) add_import_libraries(component, tree);
    const Path root =
        add_view(formatted("imports-{}", m_toolkit.version), m_toolkit.root, std::move(tree),
                 formatted("the toolkit has no import library for {}", listed(mapped(bare, &Library::name), "or")));
    for (const char* name : {"LIB", "CMAKE_LIBRARY_PATH"}) put_first(name, {root / "lib\\x64"});
  }

  /// Finders expect `include` and `lib\x64` directly below a root. The copies are small, as the DLLs stay behind.
  Path plain_root_of(const Library& library) {
    const bool is_bare = lacks_import_library(library);
    const bool is_plain = library.include_dir.parent_path() == library.prefix && !is_bare;
    if (is_plain || !enabled(MechanismKind::view)) return library.prefix;
    FileTree tree;
    const auto copy = [&](const Path& from, const Path& to) {
      for (const Path& file : m_machine.children(from)) {
        if (!is_file_of(library.name, file.filename().string())) continue;
        if (auto bytes = m_machine.read(file)) tree.write(to / file.filename(), std::move(*bytes));
      }
    };
    copy(library.include_dir, "include");
    if (is_bare) {
      add_import_libraries(library, tree);
    } else {
      copy(library.file.parent_path(), "lib\\x64");
    }
    return add_view(
        formatted("{}-{}", library.name, library.version), library.file, std::move(tree),
        title(library) + (is_bare ? " has no import library" : " keeps its files in a folder for each CUDA release"));
  }

  void set_variables_of(const Library& library) {
    const LibraryKind& kind = library_kind(library.name);
    if (!kind.is_separate) return;
    const Path root = m_handover.library_roots[library.name] = plain_root_of(library);
    for (const std::string& name : kind.root_variables()) m_edits.set(name, root.string());
    for (CMakeVariable& variable : m_handover.cmake_variables) {
      if (variable.name == kind.root_variables()[0]) variable.value = root.generic_string();
    }
    const std::string stem = uppercase(kind.name);
    const Path file = lacks_import_library(library) ? root / "lib\\x64" / (kind.link_name + ".lib") : library.file;
    const Path libraries = file.parent_path();
    m_edits.set(stem + "_INCLUDE_DIR", library.include_dir.string());
    m_edits.set(stem + "_LIB_DIR", libraries.string());
    for (const std::string& name : {stem + "_LIBRARY", stem + "_LIBRARY_PATH"})
      m_edits.set_if_present(name, (m_machine.is_file(m_edits.current(name)) ? file : libraries).string());
    for (const char* name : {"INCLUDE", "CMAKE_INCLUDE_PATH"}) put_first(name, {library.include_dir});
    for (const char* name : {"LIB", "CMAKE_LIBRARY_PATH"}) put_first(name, {libraries});
    put_first("PATH", {library.dll.parent_path()});
  }

  [[nodiscard]] Path tool(const std::string& name) const { return tool_on(m_machine, m_edits.current("PATH"), name); }

  void set_generator(const std::string& generator, const std::string& reason) {
    m_edits.set("CMAKE_GENERATOR", generator);
    report(MechanismKind::shims, "CMake's default generator is " + generator, reason);
  }

  /// True when it is not Visual Studio's, as the build may expect.
  bool choose_generator(const std::string& obstacle) {
    const bool is_condas = has_condas_generator(m_machine);
    if (m_machine.is_set("CMAKE_GENERATOR") && !is_condas) return false;
    if (!obstacle.empty()) {
      set_generator(other_generator(m_machine, m_edits.current("PATH")), obstacle);
      for (const char* name : {"CMAKE_GENERATOR_PLATFORM", "CMAKE_GENERATOR_TOOLSET", "CMAKE_GENERATOR_INSTANCE"})
        m_edits.apply({name});
      return true;
    }
    const VisualStudio& studio = m_toolchain.host.studio;
    const auto is_newer = [&](const VisualStudio& other) { return other.version.major() > studio.version.major(); };
    if (is_condas) m_edits.set_if_present("CMAKE_GENERATOR_TOOLSET", platform_toolset(m_toolchain.host.version));
    if (is_condas || !studio.is_registered || std::ranges::any_of(find_studios(m_machine), is_newer))
      set_generator(generator_name(studio), "it might take another");
    return false;
  }

  void steer_cmake() {
    const std::string obstacle =
        reason_against_msbuild(m_machine, m_toolchain, cmake_version(m_machine, tool("cmake")));
    const bool replaces_generator = choose_generator(obstacle);
    const Path steering = add_file(".cmake", steering_script(m_machine, m_toolchain));
    m_handover.cmake_script = add_file(".cmake", cmake_script(m_handover) + include_before_project(steering));
    m_handover.meson_file = add_file(".ini", meson_native_file(m_handover, {}));
    // Its readers split it at spaces, and some know no quotes.
    if (const std::string script = m_handover.cmake_script.generic_string(); !contains(script, " "))
      m_edits.apply({"CMAKE_ARGS", std::string(trimmed(m_edits.current("CMAKE_ARGS") + " -C" + script)), ' '});

    if (!obstacle.empty() && !replaces_generator) return;
    const std::string reason =
        replaces_generator ? "it may be given `-A x64`" : reason_to_steer(m_machine, m_toolchain);
    if (reason.empty()) return;
    const Path users = tidy_path(cleaned(m_machine.variable("CMAKE_TOOLCHAIN_FILE")));
    const Path chained = add_file(".cmake", chained_toolchain_file(users, steering));
    m_edits.set("CMAKE_TOOLCHAIN_FILE", chained.generic_string());
    report(MechanismKind::shims, "CMAKE_TOOLCHAIN_FILE steers a CMake that is called by its path", reason);
  }

  void add_shim() {
    const Path& program = m_machine.program();
    const std::string identity = program.string() + stamp_reply(m_machine.watch(program));
    // A developer shell's PATH may bring the first CMake.
    const Strings tools =
        filtered(Strings{"cmake", "meson"}, [&](const std::string& name) { return !tool(name).empty(); });
    if (tools.empty()) return;
    const Path folder = m_machine.data_folder() / "shims" / digest(identity + joined(tools, "")).substr(0, 12);
    for (const std::string& name : tools) m_plan.program_copies.push_back(folder / program_file(name));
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
