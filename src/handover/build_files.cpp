#include "handover/build_files.hpp"

#include "catalog/compiler_names.hpp"
#include "catalog/libraries.hpp"
#include "handover/cross.hpp"
#include "handover/survey.hpp"
#include "machine/typed_path.hpp"
#include "model/architecture_spelling.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr std::string_view k_choose = R"cmake(
# An entry of the user's or the project's stays. One that an earlier choice left in a folder without CUDA does not.
function(_cudapick_choose name type value)
  get_property(origin CACHE ${{name}} PROPERTY HELPSTRING)
  if(NOT DEFINED CACHE{{${{name}}}} OR origin STREQUAL "{0}")
    set(${{name}} "${{value}}" CACHE ${{type}} "{0}" FORCE)
  endif()
endfunction()
)cmake";

constexpr std::string_view k_hook_project = R"cmake(
_cudapick_choose(CMAKE_PROJECT_INCLUDE_BEFORE FILEPATH {0})
if(NOT CMAKE_PROJECT_INCLUDE_BEFORE STREQUAL {0})
  _cudapick_choose(CMAKE_PROJECT_INCLUDE FILEPATH {0})
endif()
)cmake";

constexpr std::string_view k_add_flags = R"cmake(
# The cache's flags if the user gave some, else those that CMake will take from the environment.
macro(_cudapick_add_flags variable environment flags)
  string(FIND "${${variable}}" "${flags}" _cudapick_in_cache)
  string(FIND "$ENV{${environment}}" "${flags}" _cudapick_in_environment)
  if(DEFINED ${variable} AND _cudapick_in_cache EQUAL -1)
    set(${variable} "${flags} ${${variable}}" CACHE STRING "" FORCE)
  elseif(NOT DEFINED ${variable} AND _cudapick_in_environment EQUAL -1)
    set(ENV{${environment}} "${flags} $ENV{${environment}}")
  endif()
endmacro()
)cmake";

constexpr std::string_view k_lead_prefix_path = R"cmake(
# A prefix on the command line is searched before those in the environment.
list(FIND CMAKE_PREFIX_PATH {0} _cudapick_at)
if(DEFINED CMAKE_PREFIX_PATH AND _cudapick_at EQUAL -1)
  list(INSERT CMAKE_PREFIX_PATH 0 {0})
  set(CMAKE_PREFIX_PATH "${{CMAKE_PREFIX_PATH}}" CACHE STRING "" FORCE)
endif()
)cmake";

std::vector<CMakeVariable> sysroot_variables(Machine& machine, const Toolchain& toolchain) {
  std::vector<CMakeVariable> variables;
  const auto add = [&](const char* name, const std::vector<Path>& folders) {
    if (!folders.empty()) variables.push_back({name, "STRING", joined(texts_of(folders), ";")});
  };
  // CMake adds the host compiler's folders to the project compiler's links, except those that it takes for implicit.
  add("CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES", private_c_library_dirs(machine, toolchain));
  // Where the host compiler does every link, CMake learns no system folders from it, and would find no libdl.
  if (toolchain.replaces_project_compiler || project_of(toolchain).wrapper.filename() == "nvcc_wrapper")
    add("CMAKE_SYSTEM_LIBRARY_PATH", sysroot_library_dirs(machine, toolchain.host));
  return variables;
}

}  // namespace

std::vector<CMakeVariable> cmake_variables(Machine& machine, const Toolchain& toolchain, const Handover& handover) {
  const std::string root = handover.real_root.generic_string();
  const std::string headers = root + "/include";
  const std::string host = toolchain.ccbin().generic_string();
  std::vector<CMakeVariable> variables = {{"CMAKE_CUDA_HOST_COMPILER", "FILEPATH", host},
                                          {"CUDAToolkit_ROOT", "PATH", root},
                                          // For projects' own finders, which skip their search when these are set.
                                          {"CUDAToolkit_INCLUDE_DIR", "PATH", headers},
                                          {"CUDAToolkit_INCLUDE_DIRS", "PATH", headers},
                                          // For the legacy FindCUDA.
                                          {"CUDA_TOOLKIT_ROOT_DIR", "PATH", root},
                                          {"CUDA_HOST_COMPILER", "FILEPATH", host}};
  // CUDACXX may carry arguments for nvcc, which this variable would lose.
  const Strings named = typed_command(machine, machine.variable("CUDACXX"));
  const bool is_clang = toolchain.cuda_compiler == CudaCompiler::clang;
  if (is_clang || (toolchain.cuda_compiler == CudaCompiler::nvcc && (named.size() <= 1 || !is_named_nvcc(named[0])))) {
    variables.insert(variables.begin(),
                     {"CMAKE_CUDA_COMPILER", "FILEPATH", (is_clang ? handover.clang : handover.nvcc).generic_string()});
  }
  append(variables, cross_cmake_variables(machine, toolchain));
  if (!toolchain.architectures.empty() && (toolchain.architectures_are_pinned || !machine.is_set("CUDAARCHS"))) {
    variables.push_back({"CMAKE_CUDA_ARCHITECTURES", "STRING", cmake_architectures(toolchain.architectures)});
  }
  append(variables, sysroot_variables(machine, toolchain));
  for (const Library& library : toolchain.libraries) {
    const LibraryKind& kind = library_kind(library.name);
    if (kind.is_separate)
      variables.push_back({kind.root_variables()[0], "PATH", handover.library_roots.at(library.name).generic_string()});
  }
  return variables;
}

std::string cmake_script(const Handover& handover, const Path& project_hook) {
  std::string script = "# Written by cudapick.\n" + formatted(k_choose, k_cmake_entry_mark);
  std::vector<CMakeVariable> variables = handover.cmake_variables;
  if (handover.real_root != handover.root) {
    // The root is the toolkit's own, and its nvcc must still be the launcher.
    const std::string nvcc = handover.nvcc.generic_string();
    append(variables, {{"CMAKE_PROGRAM_PATH", "PATH", handover.nvcc.parent_path().generic_string()},
                       {"CUDAToolkit_NVCC_EXECUTABLE", "FILEPATH", nvcc},
                       {"CUDA_NVCC_EXECUTABLE", "FILEPATH", nvcc},
                       {"CUDA_TOOLKIT_ROOT_DIR_INTERNAL", "PATH", handover.real_root.generic_string()},
                       {"CUDA_TOOLKIT_TARGET_DIR_INTERNAL", "PATH", handover.real_root.generic_string()}});
  }
  for (const auto& [name, type, value] : variables)
    script += formatted("_cudapick_choose({} {} {})\n", name, type, cmake_quoted(value));
  if (!project_hook.empty()) script += formatted(k_hook_project, cmake_quoted(project_hook.generic_string()));
  script += formatted(k_lead_prefix_path, cmake_quoted(handover.real_root.generic_string()));
  script += cmake_flags_script(handover.compile_flags);
  if (!project_hook.empty() || handover.link_flags.empty()) return script;
  // The project has asked for CUDA itself, so all its links may have the flags.
  script += k_add_flags;
  for (const char* kind : {"EXE", "SHARED", "MODULE"})
    script += formatted("_cudapick_add_flags(CMAKE_{}_LINKER_FLAGS LDFLAGS {})\n", kind,
                        cmake_quoted(sh_command(handover.link_flags)));
  return script;
}

std::string cmake_flags_script(const Strings& flags) {
  if (flags.empty()) return "";
  return std::string(k_add_flags) +
         formatted("_cudapick_add_flags(CMAKE_C_FLAGS CFLAGS {0})\n_cudapick_add_flags(CMAKE_CXX_FLAGS CXXFLAGS {0})\n",
                   cmake_quoted(sh_command(flags)));
}

std::string meson_native_file(const Handover& handover, const Path& launcher) {
  Strings command = {handover.nvcc.string()};
  if (!launcher.empty()) command.insert(command.begin(), launcher.string());
  return formatted("# Written by cudapick.\n[binaries]\ncuda = [{0}]\nnvcc = {1}\n",
                   joined(mapped(command, meson_quoted), ", "), meson_quoted(handover.nvcc.string()));
}

}  // namespace cudapick
