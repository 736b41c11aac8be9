#include "builds/cmake/windows/generator.hpp"

#include "discover/windows/cmake_program.hpp"
#include "handover/windows/generator_files.hpp"
#include "os/system.hpp"

namespace cudapick::windows {
namespace {

/// After the -D flags that name a compiler.
constexpr int k_first_order = 100;

void pin(Request& request, const char* key, const std::string& value, const Origin& origin) {
  std::erase_if(request.settings, [&](const Setting& setting) { return setting.origin == origin; });
  if (!value.empty()) request.set(key, value, origin);
}

std::string studio_generator(const CMakeValues& values) {
  const std::string generator = value_of(values, "CMAKE_GENERATOR");
  return generator.starts_with("Visual Studio ") ? generator : "";
}

/// The value of `-A`, in small letters.
std::string platform_among(const Strings& arguments) {
  static const Pattern k_platform(R"((?m)^(?:-A[=\n]?|-D\n?CMAKE_GENERATOR_PLATFORM(?::\w+)?=)(\w+))");
  return lowercase(k_platform.first_group(joined(arguments, "\n")));
}

}  // namespace

void add_generator_pins(Request& request, const CMakeValues& definitions) {
  static const Pattern k_platform(R"(v1\d\d)");
  int order = k_first_order;
  const auto host = [&](const std::string& value, const char* source) {
    pin(request, "host", value, {Rank::command, ++order, source});
  };
  host(studio_generator(definitions), "-G");
  const std::string instance = value_of(definitions, "CMAKE_GENERATOR_INSTANCE");
  host(instance.substr(0, instance.find(',')), "-DCMAKE_GENERATOR_INSTANCE");
  for (const std::string& field : split(value_of(definitions, "CMAKE_GENERATOR_TOOLSET"), ",")) {
    const std::string value = field.substr(field.find('=') + 1);
    if (k_platform.matches(field)) host(field, "-T");
    if (field.starts_with("version=")) host(value, "-T version");
    // Only a flag's value may be a version.
    const Rank rank = Version::parse(value) ? Rank::flag : Rank::command;
    if (field.starts_with("cuda=")) pin(request, "cuda", value, {rank, k_first_order, "-T cuda"});
  }
}

void add_folder_pins(Request& request, const CMakeFolder& folder) {
  const std::string linker = value_of(folder.cache, "CMAKE_LINKER");
  const bool is_msvc = contains(lowercase(linker), "/vc/tools/msvc/");
  pin(request, "host", is_msvc ? linker : studio_generator(folder.cache),
      {Rank::build_folder, k_first_order, "the build folder's MSVC"});
}

void fit_to_command(Machine& machine, const Toolchain& toolchain, Command& command) {
  Environment& variables = command.environment;
  const auto restore = [&](const std::string& name) {
    variables.erase(name);
    if (machine.is_set(name)) variables[name] = machine.variable(name);
  };
  // The script does the toolchain file's work, and a project may set its own only where there is none.
  restore("CMAKE_TOOLCHAIN_FILE");

  if (machine.is_set("CMAKE_GENERATOR") && !has_condas_generator(machine)) return;
  const Version cmake = cmake_version(machine, command.arguments[0]);
  if (reason_against_msbuild(machine, toolchain, cmake).empty()) return;
  const std::string platform = platform_among(command.arguments);
  if (!platform.empty() && platform != "x64") return restore("CMAKE_GENERATOR");
  std::string generator = other_generator(machine, value_of(variables, "PATH"));
  // A build that is written for Visual Studio goes on to say `--config Release`.
  if (generator == "Ninja" && !platform.empty() && cmake >= Version{{3, 17}}) generator = "Ninja Multi-Config";
  variables["CMAKE_GENERATOR"] = generator;
}

}  // namespace cudapick::windows
