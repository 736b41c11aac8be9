#include "builds/cmake/cross.hpp"

#include "catalog/processors.hpp"
#include "discover/compilers.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr std::string_view k_print_toolchain = R"cmake(include({})
foreach(name IN ITEMS CMAKE_SYSTEM_NAME CMAKE_SYSTEM_PROCESSOR CMAKE_SYSROOT CMAKE_CXX_COMPILER
                      CMAKE_CXX_COMPILER_TARGET CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER)
  message("cudapick:${{name}}=${{${{name}}}}")
endforeach()
)cmake";

/// CMake looks for a relative one in the build folder, and then among the sources.
Path toolchain_file_of(Machine& machine, const CMakeArguments& parsed) {
  std::string named = value_of(parsed.definitions, "CMAKE_TOOLCHAIN_FILE");
  if (named.empty()) named = machine.variable("CMAKE_TOOLCHAIN_FILE");
  const Path sources = parsed.source_folder.empty() ? tidy_path(".") : parsed.source_folder;
  return named.empty()
             ? Path()
             : machine.first_in({parsed.build_folder.empty() ? sources : parsed.build_folder, sources}, named);
}

}  // namespace

CMakeValues read_cross_toolchain_file(Machine& machine, const Path& cmake, const CMakeArguments& parsed) {
  // A package manager's file may fetch and build when it is read, and names no system.
  static const Pattern k_may_be_cross(
      R"((?i)set\s*\(\s*CMAKE_SYSTEM_(NAME|PROCESSOR)\s|include\s*\(\s*"?\$\{CMAKE_CURRENT_LIST_DIR\})");
  static const Pattern k_value(R"((?m)^cudapick:(\w+)=(.+))");
  const Path file = k_on_windows ? Path() : toolchain_file_of(machine, parsed);
  if (file.empty() || !k_may_be_cross.found_in(machine.read(file).value_or(""))) return {};

  // It is a program, so CMake itself reads it.
  const auto scratch = machine.platform().scratch_folder(machine.environment());
  machine.platform().write(*scratch / "print.cmake", formatted(k_print_toolchain, cmake_quoted(file.string())));
  Command command = probe_command({cmake.string()}, machine.environment());
  command.folder = *scratch;
  for (const auto& [name, value] : parsed.definitions) command.arguments.push_back(formatted("-D{}={}", name, value));
  append(command.arguments, {"-P", "print.cmake"});
  CMakeValues values;
  for (const Strings& found : k_value.find_all(machine.run(command).errors)) values[found[0]] = found[1];

  const std::string target = cmake_project_target(values);
  if (!target.empty()) return processor_of_target(target) == processor_name() ? CMakeValues() : values;
  const std::string cxx = value_of(values, "CMAKE_CXX_COMPILER");
  const std::string own = cxx.empty() ? "" : examine_named_compiler(machine, cxx).target;
  return own.empty() || processor_of_target(own) == processor_name() ? CMakeValues() : values;
}

bool describes_cmake_target(const std::string& name) {
  return has(Strings{"CMAKE_SYSTEM_NAME", "CMAKE_SYSTEM_PROCESSOR", "CMAKE_SYSROOT", "CMAKE_CXX_COMPILER_TARGET"},
             name);
}

std::string cmake_project_target(const CMakeValues& definitions) {
  if (std::string triple = cleaned(value_of(definitions, "CMAKE_CXX_COMPILER_TARGET")); !triple.empty()) return triple;
  const std::string system = lowercase(cleaned(value_of(definitions, "CMAKE_SYSTEM_NAME")));
  const std::string processor = lowercase(cleaned(value_of(definitions, "CMAKE_SYSTEM_PROCESSOR")));
  if (system.empty() || k_on_windows) return "";
  if (system != "linux") return processor.empty() ? system : processor + "-" + system;
  // People write anything here, so only what cannot be mistaken counts.
  return processor == "aarch64" || processor == "arm64" ? "aarch64" : "";
}

std::string cmake_cross_flags(const CMakeValues& definitions) {
  std::string flags;
  const std::string triple = value_of(definitions, "CMAKE_CXX_COMPILER_TARGET");
  const Path cxx = value_of(definitions, "CMAKE_CXX_COMPILER");
  if (!triple.empty() && contains(cxx.filename().string(), "clang")) flags += " " + sh_quoted("--target=" + triple);
  if (const std::string root = value_of(definitions, "CMAKE_SYSROOT"); !root.empty())
    flags += " " + sh_quoted("--sysroot=" + root);
  return flags;
}

}  // namespace cudapick
