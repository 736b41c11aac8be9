#include "discover/toolkit_probe.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "discover/candidates.hpp"
#include "discover/cuda_files.hpp"
#include "discover/host_config.hpp"
#include "discover/library_probe.hpp"
#include "discover/toolkit_layout.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

std::vector<int> architectures_of(Machine& machine, const Path& nvcc) {
  static const Pattern k_architecture(R"(\bsm_(\d{2,3})\b)");
  ProcessResult listing = machine.run({nvcc.string(), "--list-gpu-code"});
  // Before CUDA 11 only the help text names them.
  if (listing.ending == Ending::exited && listing.status != 0) listing = machine.run({nvcc.string(), "--help"});
  std::vector<int> numbers;
  for (const Strings& found : k_architecture.find_all(listing.output)) add_once(numbers, std::stoi(found[0]));
  std::ranges::sort(numbers);
  return numbers;
}

void note_missing_files(Machine& machine, Toolkit& toolkit) {
  const auto lacks = [&](Code code, const std::string& what) { toolkit.defects.push_back(lack(code, what)); };
  if (!machine.is_file(toolkit.nvcc.parent_path() / "nvcc.profile")) lacks(code::toolkit_incomplete, "nvcc.profile");
  for (const char* tool : {"ptxas", "cudafe++", "fatbinary", "nvlink"}) {
    if (machine.watch(machine.first_in(toolkit.tool_dirs, program_file(tool))).size == 0)
      lacks(code::toolkit_incomplete, tool);
  }
  if (machine.watch(toolkit.cicc).size == 0) lacks(code::toolkit_incomplete, "nvvm/bin/cicc");
  if (machine.names(toolkit.libdevice_dir).empty()) lacks(code::toolkit_incomplete, "nvvm/libdevice");
  for (const char* header : {"cuda_runtime.h", "crt/host_config.h"}) {
    if (machine.first_in(toolkit.include_dirs, header).empty()) lacks(code::cuda_headers_not_found, header);
  }
  if (has_trait(toolkit.version, Trait::needs_cccl) && machine.first_in(toolkit.include_dirs, "nv/target").empty() &&
      machine.first_in(toolkit.include_dirs, "cccl/nv/target").empty()) {
    lacks(code::cccl_headers_missing, "the CCCL headers (nv/target)");
  }
  if (toolkit.cudart.empty()) lacks(code::cudart_not_linkable, k_on_windows ? "cudart.lib" : "libcudart.so");
}

Version release_of_own_headers(Machine& machine, const Toolkit& toolkit) {
  const Path header = machine.first_in(toolkit.include_dirs, "cuda_runtime_api.h");
  return header.empty() ? Version{} : release_of_headers(machine, header.parent_path());
}

void note_mixed_releases(Machine& machine, Toolkit& toolkit) {
  const auto compare = [&](const char* what, const Version& found, bool agrees) {
    if (!found.known() || !toolkit.version.known() || agrees) return;
    const auto message =
        formatted("its nvcc is from CUDA {} but its {} from {}", toolkit.version.release(), what, found);
    toolkit.defects.push_back(defect(code::toolkits_mixed, message));
  };
  const Version headers = release_of_own_headers(machine, toolkit);
  compare("headers are", headers, headers == toolkit.version.release());

  static const Pattern k_runtime(R"(libcudart\.so\.(\d+(?:\.\d+)*))");
  const auto runtime = Version::parse(k_runtime.first_group(machine.real(toolkit.cudart).filename().string()));
  if (!runtime) return;
  // A soname gives only the major: all of CUDA 11 has libcudart.so.11.0.
  const bool is_whole = runtime->parts.size() >= 3;
  compare("libcudart is", *runtime,
          is_whole ? runtime->release() == toolkit.version.release() : runtime->major() == toolkit.version.major());
}

void take_cross_folders(Machine& machine, Toolkit& toolkit) {
  const Path target = machine.real(toolkit.root / toolkit.cross_target);
  toolkit.include_dirs = {target / "include"};
  toolkit.library_dirs = {target / "lib"};
  toolkit.stubs_dir = machine.is_folder(target / "lib/stubs") ? target / "lib/stubs" : Path();
  const std::vector<Path> runtimes = shared_libraries(machine, target / "lib", "cudart");
  toolkit.cudart = runtimes.empty() ? Path() : runtimes.back();
  // NVIDIA's cross packages have most libraries only as stubs to link with.
  if (!toolkit.stubs_dir.empty()) toolkit.library_dirs.push_back(toolkit.stubs_dir);
  // The root's own include and lib64 are this machine's.
  toolkit.is_classic = false;
}

Toolkit examine_afresh(Machine& machine, const Path& nvcc, const Path& cross_target) {
  Toolkit toolkit{.nvcc = nvcc, .cross_target = cross_target};
  machine.watch(nvcc);
  const ProcessResult banner = machine.run({nvcc.string(), "--version"});
  if (const auto version = parse_nvcc_banner(banner.output); version && banner.succeeded()) {
    toolkit.version = *version;
    toolkit.architectures = architectures_of(machine, nvcc);
  } else {
    const std::string how = banner.succeeded() ? "printed no version" : banner.how_it_ended();
    toolkit.defects.push_back(defect(code::probe_failed, "its `nvcc --version` " + how));
    machine.forget_here();
  }
  map_layout(machine, toolkit);
  if (!cross_target.empty()) take_cross_folders(machine, toolkit);
  // So it keeps its rank, and is not passed over in silence.
  if (!toolkit.version.known()) toolkit.version = release_of_own_headers(machine, toolkit);
  note_missing_files(machine, toolkit);
  note_mixed_releases(machine, toolkit);
  find_components(machine, toolkit);

  const std::string checks = machine.read(machine.first_in(toolkit.include_dirs, "crt/host_config.h")).value_or("");
  toolkit.gcc = bounds_in_host_config(checks, Family::gcc);
  toolkit.clang = bounds_in_host_config(checks, Family::clang);
  toolkit.msvc = bounds_in_host_config(checks, Family::msvc);
  return toolkit;
}

}  // namespace

void find_components(Machine& machine, Toolkit& toolkit) {
  for (const LibraryKind& kind : library_kinds()) {
    if (kind.is_separate) continue;
    Library component{.name = kind.name, .cuda = toolkit.version.release(), .prefix = toolkit.root};
    for (const Path& folder : toolkit.include_dirs) {
      if (component.include_dir.empty() && machine.is_file(folder / kind.headers[0])) component.include_dir = folder;
    }
    if (component.include_dir.empty()) continue;
    for (const Path& folder : toolkit.library_dirs) {
      if (kind.link_name.empty()) break;
      const std::vector<Path> files = shared_libraries(machine, folder, kind.link_name);
      if (component.file.empty() && !files.empty()) component.file = files.back();
    }
    component.header_version = version_in_headers(machine, kind, component.include_dir);
    component.version = component.header_version.known() ? component.header_version : component.cuda;
    if (kind.link_name.empty() || !component.file.empty()) toolkit.components.push_back(std::move(component));
  }
}

std::optional<Version> parse_nvcc_banner(std::string_view text) {
  static const Pattern k_banner(R"(release [\d.]+, V(\d+\.\d+(?:\.\d+)?))");
  return Version::parse(k_banner.first_group(text));
}

Toolkit examine_toolkit(Machine& machine, const Path& nvcc, const Path& cross_target) {
  return machine.remember<Toolkit>("toolkit", formatted("{}\n{}", nvcc, cross_target),
                                   [&](Machine& inner) { return examine_afresh(inner, nvcc, cross_target); });
}

bool is_toolkit_remnant(Machine& machine, const Path& root) {
  static const Pattern k_name(R"((?i)cuda([-_]?\d[\d.]*)?|cu\d\d|cuda_nvcc)");
  static const std::vector<Path> k_traces = {
      "include/cuda_runtime_api.h", "bin/ptxas", "nvvm", "version.json", "version.txt", "targets"};
  const bool is_installers = k_on_windows && root.parent_path().filename() == "CUDA";
  return (is_installers || k_name.matches(root.filename().string())) && root != "/usr/lib/cuda" &&
         std::ranges::any_of(k_traces, [&](const Path& trace) { return machine.exists(root / trace); });
}

Toolkit examine_remnant(Machine& machine, const Path& root) {
  Toolkit toolkit{.root = root, .layout = root.parent_path().filename() == "nvidia" ? Layout::wheels : Layout::other};
  toolkit.version = release_of_headers(machine, root / "include");
  const bool is_cu12_wheel = root.filename() == "cuda_nvcc";
  toolkit.defects = {lack(code::nvcc_not_found, is_cu12_wheel ? "nvcc, as all CUDA 11 and 12 wheels do" : "nvcc")};
  return toolkit;
}

}  // namespace cudapick
