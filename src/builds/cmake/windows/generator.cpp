#include "builds/cmake/windows/generator.hpp"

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

}  // namespace cudapick::windows
