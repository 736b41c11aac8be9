#include "builds/build_system.hpp"

#include "builds/cmake/system.hpp"
#include "builds/meson/system.hpp"

namespace cudapick {

const std::vector<const BuildSystem*>& build_systems() {
  static const CMake k_cmake;
  static const Meson k_meson;
  static const std::vector<const BuildSystem*> k_systems = {&k_cmake, &k_meson};
  return k_systems;
}

const BuildSystem* build_system_of(const Path& folder) {
  for (const BuildSystem* system : build_systems()) {
    if (system->owns(folder)) return system;
  }
  return nullptr;
}

const BuildSystem* build_system_named(const Path& program) {
  for (const BuildSystem* system : build_systems()) {
    if (system->is_named(lowercase(program.stem().string()))) return system;
  }
  return nullptr;
}

LogReport as_folder_log(LogReport report, const std::string& file) {
  report.other_failure.reset();
  for (Symptom& symptom : report.symptoms) symptom.file = file;
  return report;
}

LogReport read_build_folder_logs(const Path& folder) {
  if (const BuildSystem* system = build_system_of(folder)) return system->read_logs(folder);
  // A configure that failed has left only its log.
  for (const BuildSystem* system : build_systems()) {
    if (system->has_logs(folder)) return system->read_logs(folder);
  }
  throw Error::bad_input(formatted("{} is not a CMake or Meson build folder", folder),
                         "name the folder that holds CMakeCache.txt, or a file with the build's output");
}

}  // namespace cudapick
