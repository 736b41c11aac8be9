#include "runtime/driver_faults.hpp"

#include "catalog/findings.hpp"
#include "discover/driver.hpp"
#include "os/shell_hints.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

enum class Presence { present, absent, unknown };

Presence gpu_on_bus(Machine& machine) {
  // WSL and Jetson do not show theirs there.
  if (machine.exists("/dev/dxg") || machine.exists("/etc/nv_tegra_release")) return Presence::unknown;
  const std::vector<Path> devices = machine.children("/sys/bus/pci/devices");
  for (const Path& device : devices) {
    if (machine.read_kernel_file(device / "vendor").starts_with("0x10de") &&
        machine.read_kernel_file(device / "class").starts_with("0x03"))
      return Presence::present;
  }
  return devices.empty() ? Presence::unknown : Presence::absent;
}

bool is_container(Machine& machine) { return machine.exists("/.dockerenv") || machine.exists("/run/.containerenv"); }

/// Empty when the module is not loaded.
std::string module_version(Machine& machine) {
  static const Pattern k_version(R"(NVRM version:.*?\s(\d{3}\.\d+(?:\.\d+)?)\s)");
  return k_version.first_group(machine.read_kernel_file("/proc/driver/nvidia/version"));
}

Finding by_status(Code code, const Driver& driver, const std::string& what) {
  return {code, Severity::error,
          formatted("{}: `cuInit` in {} gives {}", what, driver.library.empty() ? "libcuda" : driver.library.string(),
                    driver.status),
          finding_kind(code).remedy};
}

std::string how_to_take_off(Machine& machine, const Path& folder) {
  if (has(machine.path_list("LD_LIBRARY_PATH"), folder)) return formatted("take {} out of LD_LIBRARY_PATH", folder);
  for (const Path& file : machine.children("/etc/ld.so.conf.d")) {
    for (const std::string& line : lines_of(machine.read(file).value_or(""))) {
      if (line.starts_with('/') && machine.same_file(std::string(trimmed(line)), folder))
        return formatted("take {} out of {}, then `sudo ldconfig`", folder, file);
    }
  }
  return formatted("remove the libcuda files in {}, then `sudo ldconfig`", folder);
}

Finding version_fault(Machine& machine, const Driver& driver) {
  const Path folder = driver.library.parent_path();
  const Path working = working_driver_behind(machine, machine.path_list("LD_LIBRARY_PATH"));
  if (!working.empty() || has(machine.real(driver.library), "compat")) {
    Finding finding = by_status(code::compat_driver, driver, formatted("the libcuda in {} hides the driver's", folder));
    finding.remedy = how_to_take_off(machine, folder);
    if (working.empty()) return finding;
    finding.details = {formatted("{} starts", working)};
    finding.remedy += "; or start programs with `cudapick start -- COMMAND`";
    return finding;
  }
  Finding finding = by_status(code::driver_mismatch, driver, finding_kind(code::driver_mismatch).summary);
  if (const std::string module = module_version(machine); !module.empty()) {
    finding.details = {
        formatted("the module is {}, and the library is {}", module, machine.real(driver.library).filename())};
  }
  return finding;
}

std::optional<Finding> no_gpu_fault(Machine& machine, const Driver& driver) {
  if (machine.environment().contains("CUDA_VISIBLE_DEVICES")) {
    const auto unhidden = ask_driver(machine, driver.library, Visibility::all);
    const Strings names = unhidden ? mapped(unhidden->gpus, &Gpu::name) : Strings();
    return Finding{code::gpus_hidden,
                   Severity::warning,
                   formatted("CUDA_VISIBLE_DEVICES is `{}`, which leaves no GPU visible",
                             machine.variable("CUDA_VISIBLE_DEVICES")),
                   formatted("`{}`, or number the GPUs from 0", unset_hint("CUDA_VISIBLE_DEVICES")),
                   {names.empty() ? "none is visible without it either" : "it hides " + listed(names, "and")}};
  }
  if (k_on_windows) return std::nullopt;
  if (!module_version(machine).empty() || is_container(machine)) {
    return Finding{code::gpus_hidden, gpu_on_bus(machine) == Presence::absent ? Severity::note : Severity::warning,
                   "there is a driver, but it offers no GPU here",
                   "start the container with `--gpus all`, or ask the job for a GPU; if it had one, restart it"};
  }
  Finding finding = by_status(code::driver_not_loaded, driver, "the driver's kernel module is not loaded");
  const Presence presence = gpu_on_bus(machine);
  if (presence == Presence::unknown) finding.severity = Severity::warning;
  // As on a cluster's login node.
  if (presence == Presence::absent)
    return Finding{code::driver_not_loaded, Severity::note, "a driver is installed, but the machine has no NVIDIA GPU"};
  return finding;
}

}  // namespace

std::optional<Finding> driver_fault(Machine* machine, const std::optional<Driver>& driver) {
  if (!driver) {
    if (machine == nullptr || k_on_windows || gpu_on_bus(*machine) != Presence::present) return std::nullopt;
    if (is_container(*machine)) {
      return Finding{code::gpus_hidden, Severity::note, "the machine has an NVIDIA GPU, which this container lacks",
                     "to use it, start the container with `--gpus all`"};
    }
    return Finding{code::driver_not_loaded, Severity::warning, "the machine has an NVIDIA GPU, but no driver for CUDA",
                   "install NVIDIA's driver, and restart the machine"};
  }
  if (driver->status == 0 || driver->status == k_status_no_device)
    return machine != nullptr && driver->gpus.empty() ? no_gpu_fault(*machine, *driver) : std::nullopt;
  if (driver->status == k_status_driver_mismatch || driver->status == k_status_compat_unsupported) {
    if (machine != nullptr) return version_fault(*machine, *driver);
    const Code code = driver->status == k_status_driver_mismatch ? code::driver_mismatch : code::compat_driver;
    return by_status(code, *driver, finding_kind(code).summary);
  }
  Finding finding = by_status(code::driver_not_loaded, *driver, "the driver does not start");
  if (driver->status == k_status_system_not_ready)
    finding.remedy = "`sudo systemctl start nvidia-fabricmanager`; its version must be the driver's";
  return finding;
}

Path working_driver_behind(Machine& machine, const std::vector<Path>& library_path) {
  const std::vector<Path> copies = driver_libraries(machine, library_path);
  for (const Path& copy : copies) {
    if (machine.same_file(copy, copies[0])) continue;
    if (const auto driver = ask_driver(machine, copy, Visibility::all); driver && driver->status == 0) return copy;
  }
  return {};
}

}  // namespace cudapick
