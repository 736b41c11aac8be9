#include "discover/places/places.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

// One SDK release holds cuda/X.Y, math_libs/X.Y and comm_libs/X.Y for each of several toolkits.
namespace cudapick {

void add_hpc_sdks(Machine& machine, Places& places) {
  std::vector<Path> releases = typed_paths(machine, machine.variable("NVHPC_ROOT"));
  std::vector<Path> installs = typed_paths(machine, machine.variable("NVHPC"));
  add_once(installs, "/opt/nvidia/hpc_sdk");
  for (const Path& install : installs) append(releases, machine.children(install / ("Linux_" + processor_name())));
  for (const Path& compiler : machine.programs("nvc++")) releases.push_back(tidy_path(compiler / "../../.."));

  static const Pattern k_release(R"(\d+\.\d+)");
  for (const Path& release : releases) {
    for (const Path& root : machine.children(release / "cuda", k_release))
      places.push_back(other_place(root, "HPC SDK"));
  }
}

Path hpc_sdk_math_libraries(Machine& machine, const Path& root) {
  const Path folder = root.parent_path().parent_path() / "math_libs" / root.filename();
  return root.parent_path().filename() == "cuda" && machine.is_folder(folder) ? folder : Path();
}

std::vector<Path> hpc_sdk_library_prefixes(const Path& root, const std::string& library) {
  if (root.parent_path().filename() != "cuda") return {};
  const Path sdk = root.parent_path().parent_path();
  return {sdk / "comm_libs" / root.filename() / library, sdk / "comm_libs" / library,
          sdk / "math_libs" / root.filename()};
}

}  // namespace cudapick
