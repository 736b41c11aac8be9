#include "discover/cross.hpp"

#include "catalog/codes.hpp"
#include "catalog/processors.hpp"
#include "discover/additions.hpp"
#include "discover/candidates.hpp"
#include "discover/compilers.hpp"
#include "discover/cuda_files.hpp"
#include "discover/toolkit_probe.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

std::string foreign_processor(const Compiler& compiler) {
  return has(mapped(compiler.defects, &Defect::code), code::cross_compiler) ? processor_of_target(compiler.target) : "";
}

void judge_for(const std::string& processor, Compiler& compiler) {
  std::erase_if(compiler.defects, [](const Defect& known) { return known.code == code::cross_compiler; });
  if (compiler.defects.empty() && processor_of_target(compiler.target) != processor)
    compiler.defects.push_back(defect(code::cross_compiler, "it compiles for " + compiler.target));
}

/// Before CUDA 13, Jetson boards and Arm servers have different builds, and a toolkit may hold both.
Strings folders_for(const CrossProcessor& processor, const Needs& needs) {
  Strings folders = processor.folders;
  const auto list = needs.architectures ? needs.architectures : needs.project_architectures;
  const auto is_embedded = [&](const Architecture& one) { return has(processor.embedded_architectures, one.number); };
  if (list && std::ranges::any_of(list->named, is_embedded)) std::ranges::reverse(folders);
  return folders;
}

/// A toolkit's headers are the same for every processor, so the runtime that `install` fetched is all that it lacks.
bool join_installed_runtime(Machine& machine, const CrossProcessor& processor, Toolkit& toolkit) {
  Places places;
  for (const Path& prefix : installed_additions(machine, processor.name, toolkit.version.release()))
    add_wheels(machine, prefix, {}, places);
  for (const Place& place : places) {
    const std::vector<Path> runtimes = shared_libraries(machine, place.prefix / "lib", "cudart");
    if (runtimes.empty()) continue;
    toolkit.cross_target = Path("targets") / processor.folders[0];
    toolkit.library_dirs = {place.prefix / "lib"};
    toolkit.cudart = runtimes.back();
    toolkit.stubs_dir.clear();
    std::erase_if(toolkit.components, [](const Library& component) { return !component.file.empty(); });
    toolkit.is_classic = false;
    return true;
  }
  return false;
}

void judge_for(Machine& machine, const std::string& name, const Needs& needs, Toolkit& toolkit) {
  const CrossProcessor* processor = find_cross_processor(name);
  for (const std::string& folder : processor == nullptr ? Strings() : folders_for(*processor, needs)) {
    const Path target = Path("targets") / folder;
    if (toolkit.nvcc.empty() || !machine.is_folder(toolkit.root / target)) continue;
    std::vector<Origin> origins = std::move(toolkit.origins);
    toolkit = examine_toolkit(machine, toolkit.nvcc, target);
    toolkit.origins = std::move(origins);
    return;
  }
  if (processor != nullptr && join_installed_runtime(machine, *processor, toolkit)) return;
  toolkit.defects.push_back(defect(code::cross_compiler, "it has no headers and libraries for " + name));
}

}  // namespace

std::string find_cross_processor_asked(Machine& machine, const Needs& needs, const std::optional<Compiler>& project) {
  if constexpr (k_on_windows) return "";
  const auto unless_own = [](const std::string& name) { return name == processor_name() ? "" : name; };
  if (needs.processor) return unless_own(needs.processor->name);
  if (project && !foreign_processor(*project).empty()) return foreign_processor(*project);
  Strings hosts;
  for (const auto& [setting, demand] : needs.hosts) {
    if (!demand) hosts.push_back(setting.value);
  }
  if (machine.is_set("CUDAHOSTCXX")) hosts.push_back(machine.variable("CUDAHOSTCXX"));
  const std::string of_host = hosts.empty() ? "" : foreign_processor(examine_named_compiler(machine, hosts[0]));
  return of_host.empty() && needs.project_target ? unless_own(processor_of_target(needs.project_target->value))
                                                 : of_host;
}

void examine_for_processor(Machine& machine, const Needs& needs, Inventory& inventory) {
  const std::string& processor = inventory.cross_processor;
  for (Toolkit& toolkit : inventory.toolkits) judge_for(machine, processor, needs, toolkit);
  for (Compiler& compiler : inventory.compilers) judge_for(processor, compiler);
  if (inventory.project_compiler) judge_for(processor, *inventory.project_compiler);
  if (inventory.cuda_compiler) judge_for(processor, *inventory.cuda_compiler);
  inventory.driver.reset();
}

Strings emulator_for(Machine& machine, const Toolchain& toolchain) {
  const std::string processor = cross_processor_of(toolchain.toolkit.cross_target).name;
  Path emulator = machine.find_program("qemu-" + processor);
  if (emulator.empty()) emulator = machine.find_program("qemu-" + processor + "-static");
  // The compiler that links knows where the other processor's C library lies.
  std::vector<Path> folders = toolchain.project_compiler.value_or(toolchain.host).link_dirs;
  const Path loader = machine.first_in(folders, formatted("ld-linux-{}.so.1", processor));
  if (emulator.empty() || loader.empty()) return {};
  const Path prefix = loader.parent_path().parent_path();
  if (!machine.exists(prefix / "lib" / loader.filename())) return {};
  folders.insert(folders.begin(), toolchain.handover.root / "lib64");
  return {emulator.string(), "-L", prefix.string(), "-E", "LD_LIBRARY_PATH=" + joined(texts_of(folders), ":")};
}

}  // namespace cudapick
