#include "handover/windows/generator_files.hpp"

#include "catalog/titles.hpp"
#include "discover/windows/cmake_program.hpp"
#include "discover/windows/layout.hpp"
#include "discover/windows/visual_studio.hpp"
#include "handover/file_tree.hpp"
#include "os/windows/paths.hpp"
#include "util/quoting.hpp"

namespace cudapick::windows {
namespace {

constexpr std::string_view k_steer = R"cmake(
  # The first project() has fixed the toolset.
  if(CMAKE_VS_PLATFORM_TOOLSET)
    if(NOT CMAKE_VS_PLATFORM_TOOLSET_CUDA STREQUAL release)
      message(FATAL_ERROR "cudapick proved ${parts}, but project() has already chosen the toolset. "
                          "Call find_package(CudaPick) before the first project(), or configure under `cudapick run`.")
    endif()
    return()
  endif()
  # Older releases of CMake do not know an installed toolkit's layout, or that v143 goes on past 14.39.
  if(CMAKE_VERSION VERSION_LESS 3.21)
    set(cuda "${release}")
  endif()
  set(fields "cuda=${cuda}")
  if(NOT CMAKE_GENERATOR MATCHES "^Visual Studio ${major} ")
    if(NOT CMAKE_GENERATOR_TOOLSET MATCHES "cuda=")
      message(WARNING "cudapick proved ${parts}, but this build uses the MSVC of ${CMAKE_GENERATOR}. "
                      "To have that one proved, give cudapick its year, as in `--host vs2019`.")
      string(REGEX REPLACE "^," "" fields "${CMAKE_GENERATOR_TOOLSET},${fields}")
      set(CMAKE_GENERATOR_TOOLSET "${fields}" PARENT_SCOPE)
    endif()
    return()
  endif()

  string(REPLACE "," ";" own_fields "${CMAKE_GENERATOR_TOOLSET}")
  foreach(field IN LISTS own_fields)
    if(field MATCHES "^(v1[0-9][0-9]$|version=|cuda=)")
      string(REPLACE "\\" "/" field "${field}")
      string(FIND "version=${version}." "${field}." at)
      if(NOT (field STREQUAL platform OR field STREQUAL "cuda=${release}" OR field STREQUAL "cuda=${cuda}" OR at EQUAL 0))
        message(WARNING "The toolset's ${field} gives way to ${parts}, which cudapick proved.")
      endif()
    elseif(field MATCHES "=")
      list(APPEND fields "${field}")
    elseif(NOT field STREQUAL "")
      set(platform "${field}")
    endif()
  endforeach()
  if(platform MATCHES "^v1" AND (NOT is_default OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.29))
    list(PREPEND fields "version=${version}")
  endif()
  # CMake leaves out a version that it takes for the default, though MSBuild's default may be another.
  if(platform MATCHES "^v1" AND NOT is_default AND NOT CMAKE_VS_GLOBALS MATCHES "VCToolsVersion=")
    set(CMAKE_VS_GLOBALS ${CMAKE_VS_GLOBALS} "VCToolsVersion=${version}" PARENT_SCOPE)
  endif()
  if(NOT CMAKE_GENERATOR_TOOLSET MATCHES "host=" AND has_64_bit_tools)
    list(APPEND fields host=x64)
  endif()
  list(JOIN fields "," fields)
  # Not the cache's entry, which must go on matching the build's own -T.
  set(CMAKE_GENERATOR_TOOLSET "${platform},${fields}" PARENT_SCOPE)
  set(CMAKE_GENERATOR_INSTANCE "${instance}" CACHE INTERNAL "Generator instance identifier.")
  if(CMAKE_GENERATOR STREQUAL "Visual Studio 15 2017" AND NOT CMAKE_GENERATOR_PLATFORM)
    set(CMAKE_GENERATOR_PLATFORM x64 PARENT_SCOPE)
  endif()
endfunction()

if(CMAKE_GENERATOR MATCHES "^Visual Studio ")
  _cudapick_steer()
elseif(CMAKE_GENERATOR MATCHES "Ninja|NMake" AND "${CMAKE_GENERATOR_PLATFORM}" MATCHES "^([xX]64|)$")
  # The build expected Visual Studio, and these generators stop at its -A and -T.
  unset(CMAKE_GENERATOR_PLATFORM CACHE)
  unset(CMAKE_GENERATOR_TOOLSET CACHE)
endif()
cmake_policy(POP)
if(CUDAPICK_NEXT_INCLUDE_BEFORE AND NOT _cudapick_from_toolchain)
  foreach(_cudapick_file IN LISTS CUDAPICK_NEXT_INCLUDE_BEFORE)
    include("${_cudapick_file}")
  endforeach()
endif()
)cmake";

constexpr std::string_view k_add_cuda_flag = R"cmake(
if(NOT CMAKE_CUDA_FLAGS_INIT MATCHES "{0}")
  string(APPEND CMAKE_CUDA_FLAGS_INIT " {0}")
endif()
)cmake";

constexpr std::string_view k_include_before = R"cmake(
# This comes before any toolchain file is read, and does not take a toolchain file's place.
get_filename_component(_cudapick_folder "${{CMAKE_PROJECT_INCLUDE_BEFORE}}" DIRECTORY)
if(CMAKE_PROJECT_INCLUDE_BEFORE AND NOT _cudapick_folder STREQUAL {0})
  set(CUDAPICK_NEXT_INCLUDE_BEFORE "${{CMAKE_PROJECT_INCLUDE_BEFORE}}" CACHE INTERNAL "")
endif()
set(CMAKE_PROJECT_INCLUDE_BEFORE {1} CACHE FILEPATH "Chosen by cudapick" FORCE)
)cmake";

/// CMake looks in this one place, and splits a toolset at its commas.
bool serves_in_place(const Toolkit& toolkit) {
  return lies_under(toolkit.msbuild_dir, toolkit.root / "extras") && !contains(toolkit.root.string(), ",");
}

}  // namespace

std::string reason_to_steer(Machine& machine, const Toolchain& toolchain) {
  const Compiler& host = toolchain.host;
  const Toolkit& toolkit = toolchain.toolkit;
  const Path folder = customizations_folder(host.studio, host.version);
  const std::vector<Version> releases = integrated_releases(machine, folder);
  const auto is_copied = [&](const std::string& name) {
    return machine.read(folder / name) == machine.read(toolkit.msbuild_dir / name);
  };
  if (!has(releases, toolkit.version.release()) || !std::ranges::all_of(machine.names(toolkit.msbuild_dir), is_copied))
    return formatted("{} lacks the MSBuild files of {}", host.studio.name, title(toolkit));
  if (releases.back() != toolkit.version.release()) return formatted("CMake would take CUDA {}", releases.back());
  if (host.version != host.studio.default_toolset)
    return formatted("CMake would take MSVC {}", host.studio.default_toolset);
  const bool is_only_one = find_studios(machine).size() == 1 && host.studio.is_registered;
  if (!is_only_one) return "CMake may take another Visual Studio";
  return host.studio.version.major() < 16 ? "CMake would build for Win32" : "";
}

std::string reason_against_msbuild(Machine& machine, const Toolchain& toolchain, const Version& cmake) {
  const Compiler& host = toolchain.host;
  const Toolkit& toolkit = toolchain.toolkit;
  const Path folder = customizations_folder(host.studio, host.version);
  if (!serves_in_place(toolkit) && !has(integrated_releases(machine, folder), toolkit.version.release()))
    return "there are no MSBuild files for " + title(toolkit);
  if (!has_msbuild_targets(machine, host))
    return formatted("{} lacks MSBuild's files for {}", host.studio.name, platform_toolset(host.version));
  if (!cmake_can_select(cmake, host))
    return formatted("CMake {} cannot use {} of {}", cmake, title(host), host.studio.name);
  return "";
}

std::string other_generator(Machine& machine, const std::string& search_path) {
  return tool_on(machine, search_path, "ninja").empty() ? "NMake Makefiles" : "Ninja";
}

std::string flag_for_own_headers(Machine& machine, const Toolkit& toolkit) {
  return needs_conforming_preprocessor(machine, toolkit) ? "-Xcompiler=/Zc:preprocessor" : "";
}

std::string steering_script(Machine& machine, const Toolchain& toolchain) {
  const Compiler& host = toolchain.host;
  const Toolkit& toolkit = toolchain.toolkit;
  const VisualStudio& studio = host.studio;
  const std::string release = toolkit.version.release().text();
  const std::vector<std::pair<const char*, std::string>> facts = {
      {"parts", formatted("{} with {} of {}", title(toolkit), title(host), studio.name)},
      {"instance", studio.root.generic_string() + (studio.is_registered ? "" : ",version=" + studio.version.text())},
      {"major", std::to_string(studio.version.major())},
      {"platform", platform_toolset(host.version)},
      {"version", host.version.text()},
      {"is_default", host.version == studio.default_toolset ? "ON" : "OFF"},
      {"has_64_bit_tools", has(host.cxx, "Hostx64") ? "ON" : "OFF"},
      {"release", release},
      {"cuda", serves_in_place(toolkit) ? in_code_page(toolkit.root).generic_string() : release}};
  const std::string flag = flag_for_own_headers(machine, toolkit);
  std::string script =
      "# Written by cudapick.\ncmake_policy(PUSH)\ncmake_policy(VERSION 3.15...3.31)\nfunction(_cudapick_steer)\n";
  for (const auto& [name, value] : facts) script += formatted("  set({} {})\n", name, cmake_quoted(value));
  return script + std::string(k_steer) + (flag.empty() ? "" : formatted(k_add_cuda_flag, flag));
}

std::string include_before_project(const Path& steering) {
  return formatted(k_include_before, cmake_quoted(steering.parent_path().generic_string()),
                   cmake_quoted(steering.generic_string()));
}

std::string chained_toolchain_file(const Path& users, const Path& steering) {
  const auto include = [](const Path& file) {
    return file.empty() ? "" : formatted("include({})\n", cmake_quoted(file.generic_string()));
  };
  return formatted("# Written by cudapick.\n{}set(_cudapick_from_toolchain ON)\n{}unset(_cudapick_from_toolchain)\n",
                   include(users), include(steering));
}

std::string package_code(Machine& machine, const Toolchain& toolchain) {
  return chained_toolchain_file({}, keep_generated_file(machine, ".cmake", steering_script(machine, toolchain)));
}

}  // namespace cudapick::windows
