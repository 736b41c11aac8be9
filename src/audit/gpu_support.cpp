#include "audit/gpu_support.hpp"

#include "catalog/codes.hpp"
#include "catalog/releases.hpp"

namespace cudapick {
namespace {

void judge_gpu(const GpuCode& code, const Gpu& gpu, const Driver& driver, GpuSupport& support) {
  std::map<GpuWay, int> counts;
  int total = 0;
  for (const auto& [module, count] : code.modules) {
    counts[way_to_run(module, gpu, driver)] += count;
    total += count;
  }
  const std::string name = formatted("{} (sm_{})", gpu.name, gpu.architecture);
  const int failing = counts[GpuWay::none] + counts[GpuWay::ptx_too_new];
  if (failing == 0) {
    support.runs_on.push_back(
        name + (counts[GpuWay::ptx] > 0 ? ", once the driver has compiled its PTX" : ", as machine code"));
    return;
  }
  // Libraries keep kernels for particular GPUs in modules of their own, and call them only there.
  const Severity severity = failing == total ? Severity::error : Severity::warning;
  const std::string subject = failing == total ? "the GPU code" : formatted("{} of the {} GPU modules", failing, total);
  const std::string rebuild =
      formatted("rebuild in a clean folder with `cudapick run --arch {} -- COMMAND`", gpu.architecture);
  if (counts[GpuWay::ptx_too_new] > 0) {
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
