#include "discover/driver_stub.hpp"

namespace cudapick {

bool is_link_stub(Machine& machine, const Path& library, const std::vector<Toolkit>& toolkits) {
  if (has(machine.real(library), "stubs")) return true;
  return std::ranges::any_of(toolkits, [&](const Toolkit& toolkit) {
    const Path stub = toolkit.stubs_dir / "libcuda.so";
    return !toolkit.stubs_dir.empty() && machine.watch(stub).size == machine.watch(library).size &&
           machine.read(stub) == machine.read(library);
  });
}

}  // namespace cudapick
