#include "resolve/architectures.hpp"

#include "catalog/codes.hpp"
#include "catalog/gpu_images.hpp"
#include "catalog/releases.hpp"
#include "catalog/titles.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

/// Machine code runs on later GPUs of the same major. 0 when the toolkit has none for this GPU.
int best_machine_code(const Toolkit& toolkit, int gpu) {
  int best = 0;
  for (const int number : toolkit.architectures) {
    if (number / 10 == gpu / 10 && number <= gpu) best = number;
  }
  return best;
}

}  // namespace

std::string why_not_compilable(const Toolkit& toolkit, const Architecture& architecture) {
  const std::vector<int>& known = toolkit.architectures;
  if (known.empty()) return "";
  if (!has(known, architecture.number)) {
    const bool in_a_gap = architecture.number > known.front() && architecture.number < known.back();
    const std::string offer = in_a_gap ? joined(mapped(known, [](int number) { return std::to_string(number); }), ", ")
                                       : formatted("{} to sm_{}", known.front(), known.back());
    return formatted("it cannot compile for sm_{}, only for sm_{}", architecture.name(), offer);
  }
  // nvcc's list leaves the variants out.
  const bool has_specific = architecture.number >= 90 && has_trait(toolkit.version, Trait::has_specific_architectures);
  const bool has_family = architecture.number >= 100 && has_trait(toolkit.version, Trait::has_family_architectures);
  const bool has_variant = architecture.variant.empty() || (architecture.variant == "a" ? has_specific : has_family);
  return has_variant ? "" : formatted("it has sm_{} but no sm_{}", architecture.number, architecture.name());
}

bool is_meant_to_run_here(const Needs& needs, const std::optional<Driver>& driver) {
  const auto& list = needs.architectures ? needs.architectures : needs.project_architectures;
  // A project's `all-major` or `Ampere` is read as an empty list.
  if (!list || list->native || list->named.empty() || !driver) return true;
  return std::ranges::any_of(driver->gpus, [&](const Gpu& gpu) {
    return std::ranges::any_of(list->named, [&](const Architecture& one) {
      return one.number == gpu.architecture || image_fits(one.number, one.variant, false, gpu.architecture);
    });
  });
}

GpuFit gpu_fit(const Toolkit& toolkit, const std::optional<Driver>& driver) {
  if (!driver || driver->gpus.empty()) return {};
  const auto obstacle = [](Code code, std::string message, std::string remedy) {
    return GpuFit{Finding{code, Severity::warning, std::move(message), std::move(remedy)}};
  };
  const bool is_newer = toolkit.version.release() > driver->cuda;
  if (!driver_runs(driver->cuda, toolkit.version)) {
    return obstacle(code::driver_too_old, formatted("the driver supports CUDA up to {}", driver->cuda),
                    formatted("to run programs here, update the driver or use `--cuda \"<={}\"`", driver->cuda));
  }
  GpuFit fit;
  if (toolkit.architectures.empty()) return fit;
  for (const Gpu& gpu : driver->gpus) {
    const int machine_code = best_machine_code(toolkit, gpu.architecture);
    if (machine_code == 0 && (is_newer || gpu.architecture < toolkit.architectures.front())) {
      return obstacle(
          code::gpu_arch_unsupported, formatted("it cannot compile for the {} (sm_{})", gpu.name, gpu.architecture),
          formatted("to run programs here, use `--arch {}`, which picks a toolkit that can", gpu.architecture));
    }
    if (is_newer) add_once(fit.required, {machine_code});
  }
  return fit;
}

}  // namespace cudapick
