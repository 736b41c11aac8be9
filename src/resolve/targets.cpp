#include "resolve/targets.hpp"

#include <array>

#include "catalog/codes.hpp"
#include "catalog/gpu_images.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"

namespace cudapick {
namespace {

/// The minors of glibc 2 that gave a new symbol version to what most programs call: memcpy, expf, exp, the start-up
/// code and strtol. Between two of them a program seldom needs the newer library, and `run` checks whether it does.
constexpr std::array k_glibc_breaks = {14, 27, 29, 34, 38};

bool crosses_glibc_break(const Version& linked, const Version& loaded) {
  return loaded.known() && std::ranges::any_of(k_glibc_breaks, [&](int minor) {
           return loaded.minor() < minor && minor <= linked.minor();
         });
}

/// The newest machine code that the GPU runs, or else the newest PTX.
Architecture best_code_for(const Toolkit& toolkit, int gpu) {
  for (const bool ptx : {false, true}) {
    const auto fitting = filtered(toolkit.architectures, [&](int number) { return image_fits(number, "", ptx, gpu); });
    if (!fitting.empty()) return {.number = fitting.back(), .sass = !ptx, .ptx = ptx};
  }
  return {gpu};
}

std::optional<Finding> lack_of_code(const Library& library, const Gpu& gpu) {
  if (library.gpu_code.empty() || has_code_for(library.gpu_code, gpu.architecture)) return std::nullopt;
  return Finding{code::no_kernel_image, Severity::error,
                 formatted("it has no code for the {} (sm_{})", gpu.name, gpu.architecture)};
}

/// The targets' and those that `--arch` names, or else this machine's.
std::vector<Gpu> gpus_built_for(const Inventory& inventory, const Needs& needs) {
  std::vector<Gpu> gpus;
  for (const Target& target : needs.targets) append(gpus, target.driver().gpus);
  if (needs.architectures && needs.targets.empty()) {
    for (const Architecture& one : needs.architectures->named) {
      if (one.sass) gpus.push_back({"GPU that " + needs.architectures->origin.source + " names", one.number});
    }
  }
  if (inventory.driver && (!needs.architectures || needs.architectures->native)) append(gpus, inventory.driver->gpus);
  return gpus;
}

}  // namespace

Inventory as_builder(Inventory inventory, const Needs& needs) {
  if (!needs.targets.empty()) inventory.driver.reset();
  return inventory;
}

std::optional<Finding> target_obstacle(const Needs& needs) {
  if (!needs.architectures) return std::nullopt;
  const ArchitectureList& asked = *needs.architectures;
  for (const Target& target : needs.targets) {
    if (asked.native) {
      return Finding{code::gpu_not_found, Severity::error,
                     asked.origin.source + " asks for `native`, but no target has a GPU",
                     "name the architecture, as in `--arch 86`"};
    }
    for (const int gpu : target.architectures) {
      if (has_code_for(asked.named, gpu)) continue;
      return Finding{
          code::no_kernel_image, Severity::error,
          formatted("{} asks for {}, which will not run on the GPU of {} (sm_{})", asked.origin.source,
                    describe(asked.named), target.name, gpu),
          formatted("add {} to the list, or write `--arch native`, which stands for the targets' GPUs", gpu)};
    }
  }
  return std::nullopt;
}

std::optional<Finding> target_misfit(const Toolkit& toolkit, const Needs& needs) {
  for (const Target& target : needs.targets) {
    const GpuFit fit = gpu_fit(toolkit, target.driver());
    if (fit.obstacle && fit.obstacle->code == code::driver_too_old) {
      return Finding{code::driver_too_old, Severity::error,
                     formatted("the driver of {} supports CUDA up to {}", target.name, target.cuda)};
    }
    if (fit.obstacle) return Finding{fit.obstacle->code, Severity::error, fit.obstacle->message};
    // A driver that is older than the toolkit reads none of its PTX.
    if (!needs.architectures || fit.required.empty()) continue;
    std::vector<Architecture> machine_code = filtered(needs.architectures->named, &Architecture::sass);
    for (Architecture& one : machine_code) one.ptx = false;
    for (const int gpu : target.architectures) {
      if (has_code_for(machine_code, gpu)) continue;
      return Finding{code::ptx_too_new_for_driver, Severity::error,
                     formatted("{} has only PTX for sm_{}, and the driver of {} reads PTX up to CUDA {}",
                               needs.architectures->origin.source, gpu, target.name, target.cuda)};
    }
  }
  return std::nullopt;
}

std::optional<Finding> target_misfit(const Library& library, const Needs& needs) {
  for (const Target& target : needs.targets) {
    if (target.glibc.known() && library.needed_glibc > target.glibc) {
      return Finding{code::target_glibc_too_old, Severity::error,
                     formatted("it needs glibc {}, and {} has {}", library.needed_glibc, target.name, target.glibc)};
    }
    for (const Gpu& gpu : target.driver().gpus) {
      if (auto lack = lack_of_code(library, gpu)) return lack;
    }
  }
  return std::nullopt;
}

std::optional<Finding> target_misfit(const Compiler& compiler, const Needs& needs) {
  for (const Target& target : needs.targets) {
    if (!crosses_glibc_break(compiler.glibc, target.glibc)) continue;
    return Finding{
        code::target_glibc_too_old, Severity::warning,
        formatted("links for glibc {}, and {} has {}", compiler.glibc, target.name, target.glibc),
        formatted("build in a container or with a compiler whose glibc is {} or older, such as conda-forge's "
                  "`gxx_linux-64` with an older `sysroot_linux-64`",
                  target.glibc)};
  }
  return std::nullopt;
}

void add_target_architectures(Toolchain& draft, const Needs& needs) {
  if (needs.architectures) return;
  Strings names;
  for (const Target& target : needs.targets) {
    for (const int gpu : target.architectures) {
      const Architecture best = best_code_for(draft.toolkit, gpu);
      const auto same = std::ranges::find(draft.architectures, best.number, &Architecture::number);
      if (same == draft.architectures.end()) {
        draft.architectures.push_back(best);
      } else {
        *same = {best.number, "", same->sass || best.sass, same->ptx || best.ptx};
      }
      add_once(names, target.name);
    }
  }
  if (names.empty()) return;
  std::ranges::sort(draft.architectures, {}, &Architecture::number);
  draft.architecture_reason = "for " + listed(names, "and");
  // In CUDAARCHS, `native` would mean this machine.
  draft.architectures_are_pinned = needs.project_architectures && needs.project_architectures->native;
}

bool must_link_with_host(const Toolchain& draft, const Compiler& host, const Needs& needs) {
  const auto& project = draft.project_compiler;
  return project && project->origin().via == Via::default_compiler && target_misfit(*project, needs) &&
         !target_misfit(host, needs);
}

std::optional<Finding> gpu_code_misfit(const Library& library, const Inventory& inventory, const Needs& needs) {
  for (const Gpu& gpu : gpus_built_for(inventory, needs)) {
    if (auto lack = lack_of_code(library, gpu)) return lack;
  }
  return std::nullopt;
}

VersionRange versions_with_gpu_code(const LibraryNeed& need, const Inventory& inventory, const Needs& needs) {
  // Whoever names versions gets them, and a warning.
  if (!need.versions.text().empty() && needs.targets.empty()) return need.versions;
  Strings bounds = {need.versions.text()};
  for (const Gpu& gpu : gpus_built_for(inventory, needs))
    add_once(bounds, library_kind(need.name).versions_for_gpu(gpu.architecture));
  std::erase(bounds, "");
  return VersionRange::parse(joined(bounds, ",")).value_or(need.versions);
}

std::vector<Finding> running_caveats(const Toolchain& toolchain, const Inventory& inventory, const Needs& needs) {
  std::vector<Finding> caveats;
  for (const Library& library : toolchain.libraries) {
    const auto lack = gpu_code_misfit(library, inventory, needs);
    if (!lack) continue;
    const std::string versions = versions_with_gpu_code({library.name}, inventory, needs).text();
    caveats.push_back({lack->code, Severity::warning,
                       formatted("{} at {} will fail at run time: {}", title(library), library.prefix, lack->message),
                       versions.empty() ? "use a version that has"
                                        : formatted("add `--with \"{}{}\" --install`", library.name, versions)});
  }
  const Compiler& linker = toolchain.project_compiler ? *toolchain.project_compiler : toolchain.host;
  if (auto misfit = target_misfit(linker, needs)) {
    misfit->message = formatted("programs may not start there: {} {}", linker.cxx, misfit->message);
    caveats.push_back(*misfit);
  }
  return caveats;
}

}  // namespace cudapick
