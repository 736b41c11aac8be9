#include "catalog/codes.hpp"
#include "discover/driver_stub.hpp"
#include "doctor/checks/checks.hpp"
#include "machine/loader.hpp"
#include "runtime/driver_faults.hpp"
#include "util/quoting.hpp"

namespace cudapick {

std::vector<Finding> check_driver(const Examination& examination) {
  const bool is_this_machines = examination.needs.request.strongest("target") == nullptr;
  const auto fault = driver_fault(is_this_machines ? examination.machine : nullptr, examination.inventory.driver);
  return fault ? std::vector{*fault} : std::vector<Finding>();
}

std::vector<Finding> check_driver_stub(const Examination& examination) {
  if (examination.machine == nullptr) return {};
  Machine& machine = *examination.machine;
  const std::vector<Path> library_path = machine.path_list("LD_LIBRARY_PATH");
  const Loader loader(machine);
  // The runtime asks for the first name. Some frameworks ask for the second.
  for (const char* name : {"libcuda.so.1", "libcuda.so"}) {
    const Path library = loader.find(name, library_path);
    if (library.empty() || !is_link_stub(machine, library, examination.inventory.toolkits)) continue;
    const Path folder = library.parent_path();
    std::string remedy = formatted("`sudo rm {}`, then `sudo ldconfig`", sh_quoted(library.string()));
    if (has(folder, "stubs")) remedy = formatted("take {} out of /etc/ld.so.conf.d, then `sudo ldconfig`", folder);
    if (has(library_path, folder)) remedy = formatted("take {} out of LD_LIBRARY_PATH", folder);
    const bool is_soname = std::string_view(name).ends_with(".1");
    return {{code::stub_libcuda, is_soname ? Severity::error : Severity::warning,
             formatted("the loader gives {} the link stub {} in place of a driver",
                       is_soname ? "CUDA programs" : "programs that ask for libcuda.so", library),
             remedy + "; stubs are only for linking, through -L or LIBRARY_PATH"}};
  }
  return {};
}

}  // namespace cudapick
