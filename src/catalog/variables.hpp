#pragma once

#include <cstdint>

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

namespace cudapick {

/// What cudapick reads a variable for, or does with it.
enum class Use : uint8_t {
  // Discovery.
  pins_toolkit,
  prefers_toolkit,
  names_environment,
  leads_to_libraries,
  // Set to the toolkit's root: always; when builds must be steered; or then only if the user has set it.
  root_always,
  root_when_steering,
  root_if_present,
  /// Set to the toolkit's root on Windows, where MSBuild, CMake and torch each read another.
  root_on_windows,
  names_nvcc,
  names_host,
  names_project_compiler,
  nvcc_flags,
  compiler_flags,
  // Lists of folders.
  program_path,
  header_path,
  library_path,
  prefix_path,
  package_path,
  /// GCC and Clang search it for every C++ header.
  cxx_header_path,
  /// GCC and Clang search it in any language.
  compiler_header_path,
  /// Windows' list of folders that may lead to another toolkit.
  msvc_search_path,
  /// A file that appears in one of its folders is found ahead of the one that a trial used.
  shadows_files,
  /// Its value can change a trial's outcome.
  decides_trial,
  /// It holds a project's own list of architectures.
  names_architectures,
};

/// In the catalogue's order, which is strongest first.
const Strings& variables_that(Use use);
bool is_variable_that(Use use, std::string_view name);

/// Whether it changes what a compiler or its wrapper does.
bool steers_compilers(std::string_view name);
/// Whether shells that differ in it are likely to get different answers.
bool often_decides_answer(std::string_view name);

/// A variable through which some builds take their architectures.
struct ArchitectureVariable {
  const char* name;
  /// Empty for a list that the variable cannot hold.
  std::string (*spelled)(const std::vector<Architecture>&);
};
const std::vector<ArchitectureVariable>& architecture_variables();

/// The entries of CMake's cache that hold nvcc.
const Strings& cmake_nvcc_entries();

}  // namespace cudapick
