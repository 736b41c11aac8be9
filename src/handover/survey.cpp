#include "handover/survey.hpp"

#include "catalog/layouts.hpp"
#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "catalog/titles.hpp"
#include "catalog/variables.hpp"
#include "discover/additions.hpp"
#include "discover/compiler_probe.hpp"
#include "discover/compilers.hpp"
#include "discover/cuda_files.hpp"
#include "discover/cxx_runtime.hpp"
#include "discover/nvcc_location.hpp"
#include "machine/loader.hpp"
#include "machine/typed_path.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

const Path k_default_root = "/usr/local/cuda";

std::string wrong_toolkit(Machine& machine, const Toolchain& toolchain) {
  const Toolkit& toolkit = toolchain.toolkit;
  const Path first = program_behind_launchers(machine, "nvcc");
  if (first.empty()) return "there is no nvcc on PATH";
  if (!runs_toolkit(machine, first, toolkit)) return formatted("the nvcc on PATH is {}", first);
  if (!machine.same_file(k_default_root, toolkit.root)) return formatted("{} is not this toolkit", k_default_root);
  // CMake looks beside the C++ compiler before it looks on PATH.
  const Path beside = project_of(toolchain).cxx.parent_path() / "nvcc";
  return machine.is_program(beside) && !runs_toolkit(machine, beside, toolkit)
             ? formatted("CMake would take {}", beside)
             : "";
}

std::string wrong_layout(Machine& machine, const Toolchain& toolchain) {
  const Toolkit& toolkit = toolchain.toolkit;
  if (!is_plain_word(toolkit.root.string())) return "Makefiles cannot carry the toolkit's path";
  if (toolchain.is_cross()) return "the toolkit's own include and lib64 are for this machine";
  if (!toolkit.is_classic)
    return formatted("the toolkit has the {} layout, and builds expect NVIDIA's", layout_kind(toolkit.layout).name);
  if (!added_components(toolkit).empty()) return "some of the toolkit's components lie outside it";
  for (const Library& library : toolchain.libraries) {
    const LibraryKind& kind = library_kind(library.name);
    const bool is_inside =
        machine.same_file(toolkit.root / "include" / kind.headers[0], library.include_dir / kind.headers[0]) &&
        (library.file.empty() ||
         machine.same_file(toolkit.root / "lib64" / ("lib" + kind.link_name + ".so"), library.file));
    if (!is_inside) return formatted("many builds expect {} inside the toolkit", kind.title);
    // NCCL_HOME and its like are taken to hold `lib`.
    if (kind.is_separate && !machine.is_folder(toolkit.root / "lib"))
      return formatted("builds look for {} in lib, not lib64", kind.title);
  }
  return "";
}

std::string wrong_host(Machine& machine, const Compiler& host) {
  std::vector<std::pair<std::string, std::string>> sources;
  for (const std::string name : {"gcc", "g++", "cc", "c++"}) {
    if (name[0] == 'g' || !machine.find_program(name).empty()) sources.emplace_back(name, name);
  }
  for (const Use use : {Use::names_project_compiler, Use::names_host}) {
    for (const std::string& name : variables_that(use)) sources.emplace_back(name, cleaned(machine.variable(name)));
  }
  for (const std::string& name : variables_that(Use::nvcc_flags)) {
    sources.emplace_back(name, ccbin_among(shell_words(machine.variable(name))));
  }
  const Path own_cxx = machine.real(host.cxx);
  const Path own_cc = machine.real(c_driver_of(machine, own_cxx));
  for (const auto& [source, value] : sources) {
    if (value.empty()) continue;
    const Strings words = typed_command(machine, value);
    const Path program = words.empty() ? Path() : machine.find_program(words[0]);
    if (program.empty()) return formatted("there is no {}", value);
    if (machine.real(program) == own_cxx || machine.real(program) == own_cc) continue;
    const Compiler other = examine_compiler(machine, program);
    if (!same_compiler(other, host) || other.include_dirs != host.include_dirs) {
      return other.defects.empty() ? formatted("{} is {}", source, title(other))
                                   : formatted("{} cannot compile C++", source);
    }
  }
  return "";
}

std::vector<Path> system_header_dirs(const Toolchain& toolchain) {
  std::vector<Path> folders = {"/usr/local/include", "/usr/include"};
  for (const Compiler* compiler : {&toolchain.host, &project_of(toolchain)}) {
    for (const Path& folder : compiler->include_dirs) {
      if (!contains(folder.string(), "/c++/")) add_once(folders, folder);
    }
  }
  return folders;
}

std::string wrong_system_copy(Machine& machine, const Toolchain& toolchain, const ForeignFolders& foreign) {
  for (const Path& folder : system_header_dirs(toolchain)) {
    if (foreign.misleads(folder, Contents::headers)) return formatted("{} holds another copy", folder);
  }
  const Compiler& project = project_of(toolchain);
  for (const Path& folder : project.link_dirs) {
    if (foreign.misleads(folder, Contents::libraries)) return formatted("{} holds another copy", folder);
  }
  for (const Library& library : toolchain.libraries) {
    const LibraryKind& kind = library_kind(library.name);
    const bool is_found = !machine.first_in(project.include_dirs, kind.headers[0]).empty() &&
                          !machine.first_in(project.link_dirs, "lib" + kind.link_name + ".so").empty();
    if (kind.is_separate && !is_found) return formatted("a bare -l{} would not find {}", kind.link_name, kind.title);
  }
  return "";
}

std::vector<Guard> guards_for(Machine& machine, const Toolchain& toolchain, const ForeignFolders& foreign) {
  const Toolkit& toolkit = toolchain.toolkit;
  std::vector<Path> searched = system_header_dirs(toolchain);
  for (const std::string& name : variables_that(Use::cxx_header_path)) {
    for (const Path& folder : machine.path_list(name)) {
      if (!foreign.can_drop(folder, Contents::headers)) searched.push_back(folder);
    }
  }
  std::vector<Guard> guards;
  for (const LibraryKind& kind : library_kinds()) {
    // NVTX is only headers, and any release's will do.
    const bool is_in_usr = kind.name == "cublas" && has_trait(toolkit.version, Trait::keeps_cublas_in_usr);
    if (kind.is_separate || kind.link_name.empty() || is_in_usr) continue;
    if (has(mapped(toolkit.components, &Library::name), kind.name)) continue;
    const Path other = machine.first_in(searched, kind.headers[0]);
    if (other.empty() || !machine.first_in(toolkit.include_dirs, kind.headers[0]).empty()) continue;
    const Version release = release_of_headers(machine, other.parent_path());
    if (release == toolkit.version.release()) continue;
    const std::string message =
        formatted("{} has no {}, and the one in {} belongs to {}. Install {}'s own.", title(toolkit), kind.title,
                  other.parent_path(), release.known() ? "CUDA " + release.text() : "another toolkit", title(toolkit));
    for (const std::string& header : kind.headers) guards.push_back({header, message});
  }
  return guards;
}

void survey_loader(Machine& machine, const Toolchain& toolchain, const Loader& loader, Survey& survey) {
  for (const Path& file : shared_files_of(toolchain)) {
    const Path loaded = loader.find(file.filename().string(), machine.path_list("LD_LIBRARY_PATH"));
    if (!loaded.empty() && machine.same_file(loaded, file)) continue;
    survey.misloaded_files.push_back(file);
    // CUPTI lies apart, off the loader's path, on every healthy machine.
    const bool is_asked = has(mapped(toolchain.libraries, &Library::file), file);
    const bool lies_apart = lies_under(file, toolchain.toolkit.root / "extras");
    if (!survey.wrong_loaded_copy.empty() || (lies_apart && !is_asked)) continue;
    survey.wrong_loaded_copy = loaded.empty() ? formatted("the loader would not find {}", file.filename())
                                              : formatted("the loader would take {}", loaded);
  }
}

const Compiler& with_newer_runtime(const Toolchain& toolchain) {
  const Compiler& host = toolchain.host;
  const Compiler& project = project_of(toolchain);
  const bool are_comparable = host.runtime.glibcxx.known() && project.runtime.glibcxx.known();
  if (are_comparable) return project.runtime.covers(host.runtime) ? project : host;
  return host.family == project.family && host.version > project.version ? host : project;
}

void survey_runtime(Machine& machine, const Toolchain& toolchain, const Loader& loader, Survey& survey) {
  const Compiler& newer = with_newer_runtime(toolchain);
  const CxxRuntime needed = needed_runtime(toolchain);
  if (needed.file.empty() || project_of(toolchain).uses_libcxx) return;
  survey.runtime_dirs = needed.file == newer.runtime.file ? newer.link_dirs : std::vector<Path>();
  survey.runtime_dirs.push_back(needed.file.parent_path());
  for (const Compiler* compiler : {&toolchain.host, &project_of(toolchain)}) {
    const bool is_older =
        needed.glibcxx.known() ? !compiler->runtime.covers(needed) : compiler->runtime.file != needed.file;
    if (is_older) survey.wrong_runtime = formatted("a link would get the older libstdc++ of {}", title(*compiler));
  }
  const Path loaded = loader.find("libstdc++.so.6", {});
  const CxxRuntime own = examine_cxx_runtime(machine, loaded);
  survey.loaded_glibcxx = own.glibcxx;
  survey.loader_lacks_runtime = !own.covers(needed);
  if (survey.loader_lacks_runtime && survey.wrong_runtime.empty())
    survey.wrong_runtime = "the system's libstdc++ is too old";
}

std::string wrong_default_folder(Machine& machine, const Toolkit& toolkit) {
  const bool is_other =
      machine.exists(k_default_root / "include/cuda_runtime_api.h") && !machine.same_file(k_default_root, toolkit.root);
  return is_other ? formatted("{} is another toolkit", k_default_root) : "";
}

}  // namespace

std::vector<Path> shared_files_of(const Toolchain& toolchain) {
  std::vector<Path> files = {toolchain.toolkit.cudart};
  for (const auto* libraries : {&toolchain.libraries, &toolchain.toolkit.components}) {
    for (const Library& library : *libraries) {
      if (!library.is_static) add_once(files, library.file);
    }
  }
  std::erase(files, Path());
  return files;
}

const Compiler& project_of(const Toolchain& toolchain) {
  return toolchain.project_compiler ? *toolchain.project_compiler : toolchain.host;
}

std::vector<Path> sysroot_library_dirs(Machine& machine, const Compiler& compiler) {
  std::vector<Path> folders = compiler.link_dirs;
  std::erase_if(folders, [&](const Path& folder) {
    const bool is_the_systems = folder.string().starts_with("/usr/lib") || folder.string().starts_with("/lib");
    return is_the_systems || !(machine.exists(folder / "libc.so") || machine.exists(folder / "libc.so.6"));
  });
  return folders;
}

std::vector<Path> private_c_library_dirs(Machine& machine, const Toolchain& toolchain) {
  const Compiler& project = project_of(toolchain);
  // Objects that were compiled against a newer C library may need it.
  if (toolchain.host.link_dirs == project.link_dirs || toolchain.host.glibc > project.glibc) return {};
  std::vector<Path> folders = sysroot_library_dirs(machine, toolchain.host);
  std::erase_if(folders, [&](const Path& folder) { return has(project.link_dirs, folder); });
  return folders;
}

CxxRuntime needed_runtime(const Toolchain& toolchain) {
  CxxRuntime runtime = with_newer_runtime(toolchain).runtime;
  for (const Library& library : toolchain.libraries) {
    if (!runtime.covers(library.needed_runtime) && library.bundled_runtime.covers(library.needed_runtime))
      runtime = library.bundled_runtime;
  }
  return runtime;
}

Survey survey_machine(Machine& machine, const Toolchain& toolchain, const ForeignFolders& foreign) {
  const Loader loader(machine);
  Survey survey{.wrong_toolkit = wrong_toolkit(machine, toolchain),
                .wrong_layout = wrong_layout(machine, toolchain),
                .wrong_host = wrong_host(machine, toolchain.host),
                .wrong_header_path = foreign.misleading_variable(Contents::headers),
                .wrong_system_copy = wrong_system_copy(machine, toolchain, foreign),
                .wrong_default_folder = wrong_default_folder(machine, toolchain.toolkit),
                .guards = guards_for(machine, toolchain, foreign)};
  if (survey.wrong_host.empty() && !toolchain.mpi_wrapper.empty())
    survey.wrong_host = formatted("a bare nvcc would not run {}", toolchain.mpi_wrapper.filename());
  // This machine's loader will never see a cross build's programs.
  if (toolchain.is_cross()) return survey;
  survey_loader(machine, toolchain, loader, survey);
  survey_runtime(machine, toolchain, loader, survey);
  return survey;
}

}  // namespace cudapick
