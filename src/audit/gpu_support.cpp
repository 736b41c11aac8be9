#include "audit/gpu_support.hpp"

#include "catalog/codes.hpp"
#include "catalog/releases.hpp"

namespace cudapick {
namespace {

/// From the best to the worst.
enum class Way { machine_code, ptx, ptx_too_new, none };

Way way_to_run(const GpuImage& image, const Gpu& gpu, const Driver& driver) {
  const bool is_same_family = image.number / 10 == gpu.architecture / 10;
  const bool fits = image.variant == "a" ? image.number == gpu.architecture
                                         : image.number <= gpu.architecture &&
                                               (is_same_family || (image.is_ptx && image.variant.empty()));
  if (!fits) return Way::none;
  if (!image.is_ptx) return Way::machine_code;
  return image.needed_driver <= driver.cuda ? Way::ptx : Way::ptx_too_new;
}

void judge_gpu(const GpuCode& code, const Gpu& gpu, const Driver& driver, GpuSupport& support) {
  std::map<Way, int> counts;
  int total = 0;
  for (const auto& [module, count] : code.modules) {
    Way best = Way::none;
    for (const GpuImage& image : module) best = std::min(best, way_to_run(image, gpu, driver));
    counts[best] += count;
    total += count;
  }
  const std::string name = formatted("{} (sm_{})", gpu.name, gpu.architecture);
  const int failing = counts[Way::none] + counts[Way::ptx_too_new];
  if (failing == 0) {
    support.runs_on.push_back(name +
                              (counts[Way::ptx] > 0 ? ", once the driver has compiled its PTX" : ", as machine code"));
    return;
  }
  // Libraries keep kernels for particular GPUs in modules of their own, and call them only there.
  const Severity severity = failing == total ? Severity::error : Severity::warning;
  const std::string subject = failing == total ? "the GPU code" : formatted("{} of the {} GPU modules", failing, total);
  const std::string rebuild =
      formatted("rebuild in a clean folder with `cudapick run --arch {} -- COMMAND`", gpu.architecture);
  if (counts[Way::ptx_too_new] > 0) {
    support.findings.push_back({code::ptx_too_new_for_driver, severity,
                                formatted("{} will not run on the {}: there is no machine code for it, and the PTX is "
                                          "too new for a driver of CUDA {}",
                                          subject, name, driver.cuda),
                                rebuild + ", or update the driver"});
  } else {
    support.findings.push_back(
        {code::no_kernel_image, severity,
         formatted("{} will not run on the {}: there is neither machine code nor PTX for it", subject, name), rebuild});
  }
}

}  // namespace

GpuSupport gpu_support(const GpuCode& code, const Version& runtime, const Driver& driver) {
  if (!driver_runs(driver.cuda, runtime)) {
    return {{{code::driver_too_old, Severity::error,
              formatted("CUDA {} is needed, but the driver supports CUDA up to {}", runtime, driver.cuda),
              formatted("update the driver, or rebuild with `cudapick run --cuda \"<={}\" -- COMMAND`", driver.cuda)}}};
  }
  GpuSupport support;
  std::set<int> seen;
  for (const Gpu& gpu : driver.gpus) {
    if (!code.modules.empty() && seen.insert(gpu.architecture).second) judge_gpu(code, gpu, driver, support);
  }
  return support;
}

Strings image_names(const GpuCode& code, bool ptx) {
  Strings names;
  for (const GpuImage& image : code.images()) {
    if (image.is_ptx == ptx) add_once(names, image.name());
  }
  return names;
}

}  // namespace cudapick
