#include "discover/windows/cmake_program.hpp"

#include "discover/windows/visual_studio.hpp"
#include "os/programs.hpp"
#include "os/system.hpp"

namespace cudapick::windows {

Path tool_on(Machine& machine, const std::string& search_path, const std::string& tool) {
  for (const std::string& entry : split(search_path, ";")) {
    Path program = Path(cleaned(entry)) / program_file(tool);
    if (program.is_absolute() && machine.is_program(program) && !cudapick::is_shim(program)) return program;
  }
  return {};
}

Version cmake_version(Machine& machine, const Path& cmake) {
  if (cmake.empty()) return {};
  return machine.remember<Version>("cmake", cmake.string(), [&](Machine& inner) {
    static const Pattern k_version(R"(cmake version (\d+\.\d+))");
    inner.watch(cmake);
    return Version::parse(k_version.first_group(inner.run({cmake.string(), "--version"}).output)).value_or(Version{});
  });
}

bool cmake_knows(const Version& cmake, const VisualStudio& studio) {
  static const std::map<int, Version> k_first_cmake = {
      {15, {{3, 7}}}, {16, {{3, 14}}}, {17, {{3, 21}}}, {18, {{4, 2}}}};
  const auto first = k_first_cmake.find(studio.version.major());
  return first != k_first_cmake.end() && (!cmake.known() || cmake >= first->second);
}

bool cmake_can_select(const Version& cmake, const Compiler& toolset) {
  // Before 3.29, v143 ends at 14.39 for the `version=` that any toolset but the default needs.
  const bool needs_3_29 = toolset.version.minor() / 10 == 4 && toolset.version != toolset.studio.default_toolset;
  return cmake_knows(cmake, toolset.studio) && !(needs_3_29 && cmake.known() && cmake < Version{{3, 29}});
}

bool has_condas_generator(Machine& machine) {
  return machine.is_set("VS_YEAR") && machine.variable("CMAKE_GENERATOR") == machine.variable("CMAKE_GEN");
}

}  // namespace cudapick::windows
