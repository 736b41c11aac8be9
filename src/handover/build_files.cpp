#include "handover/build_files.hpp"

#include "catalog/libraries.hpp"
#include "handover/survey.hpp"
#include "machine/typed_path.hpp"
#include "model/architecture_spelling.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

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
  const std::string root = handover.root.generic_string();
  const std::string headers = root + "/include";
  const std::string host = toolchain.host.cxx.generic_string();
  std::vector<CMakeVariable> variables = {{"CMAKE_CUDA_HOST_COMPILER", "FILEPATH", host},
                                          {"CUDAToolkit_ROOT", "PATH", root},
                                          // For projects' own finders, which skip their search when these are set.
                                          {"CUDAToolkit_INCLUDE_DIR", "PATH", headers},
                                          {"CUDAToolkit_INCLUDE_DIRS", "PATH", headers},
                                          // For the legacy FindCUDA.
                                          {"CUDA_TOOLKIT_ROOT_DIR", "PATH", root},
                                          {"CUDA_HOST_COMPILER", "FILEPATH", host}};
  // CUDACXX may name Clang or carry arguments, which this variable would lose.
  const Strings named = typed_command(machine, machine.variable("CUDACXX"));
  if (named.empty() || (named.size() == 1 && !contains(named[0], "clang"))) {
    variables.insert(variables.begin(), {"CMAKE_CUDA_COMPILER", "FILEPATH", handover.nvcc.generic_string()});
  }
  if (!toolchain.architectures.empty() && (toolchain.architectures_are_pinned || !machine.is_set("CUDAARCHS"))) {
    variables.push_back({"CMAKE_CUDA_ARCHITECTURES", "STRING", cmake_architectures(toolchain.architectures)});
  }
  append(variables, sysroot_variables(machine, toolchain));
  for (const Library& library : toolchain.libraries) {
    const LibraryKind& kind = library_kind(library.name);
    if (kind.is_separate) variables.push_back({kind.root_variables()[0], "PATH", root});
  }
  return variables;
}

std::string cmake_script(const Handover& handover) {
  std::string script = "# Written by cudapick.\n";
  for (const auto& [name, type, value] : handover.cmake_variables) {
    // Even without FORCE, set() would turn a bare program name from -D into a path below the current folder.
    script += formatted("if(NOT DEFINED CACHE{{{0}}})\n  set({0} {1} CACHE {2} \"Chosen by cudapick\")\nendif()\n",
                        name, cmake_quoted(value), type);
  }
  script += formatted(k_lead_prefix_path, cmake_quoted(handover.root.generic_string()));
  return script + cmake_flags_script(handover.compile_flags, handover.link_flags);
}

std::string cmake_flags_script(const Strings& compile_flags, const Strings& link_flags) {
  if (compile_flags.empty() && link_flags.empty()) return "";
  std::string script(k_add_flags);
  const auto add_flags = [&](const char* variable, const char* environment, const Strings& flags) {
    if (!flags.empty())
      script += formatted("_cudapick_add_flags({} {} {})\n", variable, environment, cmake_quoted(sh_command(flags)));
  };
  add_flags("CMAKE_C_FLAGS", "CFLAGS", compile_flags);
  add_flags("CMAKE_CXX_FLAGS", "CXXFLAGS", compile_flags);
  for (const char* variable : {"CMAKE_EXE_LINKER_FLAGS", "CMAKE_SHARED_LINKER_FLAGS", "CMAKE_MODULE_LINKER_FLAGS"}) {
    add_flags(variable, "LDFLAGS", link_flags);
  }
  return script;
}

std::string meson_native_file(const Handover& handover, const Path& launcher) {
  Strings command = {handover.nvcc.string()};
  if (!launcher.empty()) command.insert(command.begin(), launcher.string());
  return formatted("# Written by cudapick.\n[binaries]\ncuda = [{0}]\nnvcc = {1}\n",
                   joined(mapped(command, meson_quoted), ", "), meson_quoted(handover.nvcc.string()));
}

}  // namespace cudapick
