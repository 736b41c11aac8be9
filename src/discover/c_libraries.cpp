#include "discover/c_libraries.hpp"

#include "discover/cxx_runtime.hpp"
#include "machine/loader.hpp"
#include "os/system.hpp"

namespace cudapick {

System with_c_libraries(Machine& machine, System system) {
  if constexpr (k_on_windows) return system;
  const Loader loader(machine);
  system.runtime = examine_cxx_runtime(machine, loader.find("libstdc++.so.6", machine.path_list("LD_LIBRARY_PATH")));
  const Path libc = loader.find("libc.so.6", {});
  const auto elf = machine.elf(libc);
  if (!elf) return system;
  // Not every release adds a symbol version, so the banner tells more.
  static const Pattern k_banner(R"(release version (\d+\.\d+))");
  const auto banner = Version::parse(k_banner.first_group(machine.read(libc).value_or("")));
  system.glibc = banner.value_or(newest_glibc_version(elf->versions_defined));
  return system;
}

}  // namespace cudapick
