#include "builds/cmake/preset.hpp"

#include "catalog/variables.hpp"
#include "handover/file_tree.hpp"
#include "os/programs.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// What the preset's environment says, as the cache variables that would say the same.
void add_environment(Machine& machine, const CMakeValues& environment, CMakeValues& definitions) {
  static const CMakeValues k_meanings = {{"CUDACXX", "CMAKE_CUDA_COMPILER"},
                                         {"CUDAHOSTCXX", "CMAKE_CUDA_HOST_COMPILER"},
                                         {"CUDAARCHS", "CMAKE_CUDA_ARCHITECTURES"},
                                         {"CXX", "CMAKE_CXX_COMPILER"}};
  for (const auto& [variable, definition] : k_meanings) {
    if (environment.contains(variable)) definitions.emplace(definition, environment.at(variable));
  }
  if (definitions.contains("CMAKE_CUDA_COMPILER")) return;
  for (const std::string& variable : variables_that(Use::pins_toolkit)) {
    if (environment.contains(variable)) definitions.emplace("CUDAToolkit_ROOT", environment.at(variable));
  }
  const Path nvcc = environment.contains("PATH") ? program_for_command("nvcc", environment.at("PATH")) : Path();
  if (!nvcc.empty() && nvcc != machine.find_program("nvcc")) definitions.emplace("CUDAToolkit_ROOT", nvcc.string());
}

CMakeValues values_in(std::string_view listing) {
  static const Pattern k_variable(R"re((?m)^  (\w+)(?::\w+)?="(.*)"\r?$)re");
  CMakeValues values;
  for (const Strings& variable : k_variable.find_all(listing)) values.emplace(variable[0], variable[1]);
  return values;
}

}  // namespace

void expand_preset(Machine& machine, const BuildTool& tool, CMakeArguments& parsed) {
  static const Pattern k_folder(R"((?m)^cudapick-folder=([^\r\n]*))");
  Command command = probe_command({tool.program.string()}, machine.environment());
  command.folder.clear();
  append(command.arguments, tool.arguments);
  std::erase(command.arguments, "--fresh");
  // From 3.31 on, CMake lists the variables only at this level.
  append(command.arguments,
         {"-N", "--log-level=VERBOSE", "-C",
          keep_generated_file(machine, ".cmake", "message(\"cudapick-folder=${CMAKE_BINARY_DIR}\")\n").string()});
  const ProcessResult result = run_captured(command);
  if (parsed.build_folder.empty()) parsed.build_folder = k_folder.first_group(result.errors);
  const std::string_view output = result.output;
  const size_t environment = std::min(output.size(), output.find("Preset environment variables"));
  parsed.definitions.merge(values_in(output.substr(0, environment)));
  add_environment(machine, values_in(output.substr(environment)), parsed.definitions);
}

}  // namespace cudapick
