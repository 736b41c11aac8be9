#include "discover/nvcc_location.hpp"

#include "discover/cuda_files.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

constexpr int k_most_hops = 24;

bool has_profile(Machine& machine, const Path& nvcc) { return machine.is_file(nvcc.parent_path() / "nvcc.profile"); }

bool has_headers_beside(Machine& machine, const Path& nvcc) {
  const Path root = nvcc.parent_path().parent_path();
  return machine.is_file(root / target_folder(machine, root) / "include/cuda_runtime.h");
}

/// Where a program that is not nvcc itself sends the call.
Path behind_wrapper(Machine& machine, const Path& wrapper) {
  static const Pattern k_plain_exec(R"re(#![^\n]*\n(?:[ \t]*(?:#[^\n]*)?\n)*(?:exec +)?"?(/[^\s"$`]+)"? +"\$@"\s*)re");

  if (const auto script = k_plain_exec.match(machine.read(wrapper, 4096).value_or(""))) return script->front();

  static const Pattern k_here(R"(#\$ _HERE_=(.*))");
  const ProcessResult result = machine.ask({wrapper.string(), "--dryrun", "-E", "-x", "c++", "/dev/null"});
  const Path here = k_here.first_group(result.errors + result.output);
  return here.is_absolute() && !machine.same_file(here / "nvcc", wrapper) ? here / "nvcc" : Path();
}

}  // namespace

Path locate_nvcc(Machine& machine, const Path& path) {
  if constexpr (k_on_windows) return machine.is_program(path) ? machine.real(path) : Path();
  Path current = path;
  Path with_profile;
  for (int hop = 0; hop < k_most_hops && machine.is_program(current); ++hop) {
    current = machine.real(current.parent_path()) / current.filename();
    if (Path link = machine.link_target(current.parent_path().parent_path() / k_view_nvcc); !link.empty()) {
      current = std::move(link);
      continue;
    }
    const bool is_profiled = has_profile(machine, current);
    // A tree of links, as Spack and Nix make, is the toolkit only where what it links to is not a whole one.
    if (is_profiled && (with_profile.empty() || has_headers_beside(machine, current))) with_profile = current;
    Path next = machine.link_target(current);
    if (next.empty()) {
      if (is_compiler_launcher(current)) return {};
      if (with_profile.empty()) next = behind_wrapper(machine, current);
      if (next.empty()) return with_profile.empty() ? current : with_profile;
    }
    current = std::move(next);
  }
  return with_profile;
}

Path nvcc_named_by(Machine& machine, const Path& path) {
  if (machine.is_program(path)) return contains(path.filename().string(), "nvcc") ? path : Path();
  if (k_on_windows && path.filename() == "nvcc" && machine.is_program(program_file(path))) return program_file(path);
  for (const Path& root : {path, without_subfolder(path)}) {
    if (Path nvcc = program_file(root / "bin/nvcc"); machine.is_program(nvcc)) return nvcc;
  }
  // Debian's /usr/lib/cuda is a skeleton that stands for the packaged toolkit.
  const Path packaged = path.parent_path() / "nvidia-cuda-toolkit/bin/nvcc";
  return path.filename() == "cuda" && machine.is_program(packaged) ? packaged : Path();
}

bool runs_toolkit(Machine& machine, const Path& path, const Toolkit& toolkit) {
  if (locate_nvcc(machine, path) != toolkit.nvcc) return false;
  const bool is_bare_link = machine.same_file(path, toolkit.nvcc) && !machine.link_target(path).empty() &&
                            machine.real(path.parent_path()) != toolkit.nvcc.parent_path();
  return !is_bare_link;
}

}  // namespace cudapick
