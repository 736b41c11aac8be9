#include "catalog/codes.hpp"
#include "logs/rules/rules.hpp"

// A driver that is there, and does not start or offers no GPU.
namespace cudapick {

std::vector<Rule> driver_rules() {
  std::vector<Rule> rules = {
      {code::driver_mismatch,
       "<unsupported display driver / cuda driver combination|Driver/library version mismatch|does not match DSO "
       "version|NVML_ERROR_LIB_RM_VERSION_MISMATCH|NVMLError_LibRmVersionMismatch|NVRM: API mismatch>"},
      {code::compat_driver, "<forward compatibility was attempted on non supported>"},
      {code::driver_not_loaded,
       "<couldnt communicate with the NVIDIA driver|kernel driver does not appear to be running|Module nvidia not "
       "found|could not insert nvidia|NVML: Driver Not Loaded|nvml error: driver not loaded|NVMLError_DriverNotLoaded|"
       "system not yet initialized|CUDA unknown error - this may be due to>"},
      {code::driver_not_loaded,
       R"(cuInit(\(0?\))?(failed|results in|returned|:|with|error|UNKNOWN|INTERNAL|CUDA|call to|\(0\)){0,8}<CUDA_ERROR_UNKNOWN|unknown error>)"},
      {code::driver_not_loaded, "cuInit.{0,30}<CUDA_ERROR_OPERATING_SYSTEM>"},
      {code::driver_not_loaded, "(initialize CUDA|cudaGetDeviceCount.{0,30}):?<unknown error>"},
      {code::driver_not_loaded, "<CUDA driver initialization failed|cudaGetDeviceCount returned 999|cuInit err: 999>",
       Weight::consequence},
      {code::gpus_hidden,
       "<No CUDA GPUs are available|no CUDA-capable device is detected|No visible GPU devices|NVML: Unknown Error|GPU "
       "access blocked by the operating system>",
       Weight::consequence, "warning.{0,200}"},
      {code::gpus_hidden, "<no CUDA-capable device is detected>", Weight::doubtful},
      // A CPU-only build and every fault of the driver end here too.
      {code::gpus_hidden,
       "<but torch.cuda.is_available() is False|Torch is not able to use GPU|No supported gpu backend found|Invalid "
       "CUDA "
       "device=0 requested|no supported devices found for platform CUDA>",
       Weight::wrapper},
      {code::driver_not_loaded,
       "<nvidia-container-cli: initialization error:>(cuda error|driver error|driver rpc error|nvml error)",
       Weight::consequence},
      // A container that was given no GPU has an empty file in the library's place.
      {code::driver_too_old, R"(lib(cuda|nvidia-ml)\.so(\.1)?:<file too short>)", Weight::consequence},
      {code::driver_too_old, R"(libnvidia-ml\.so(\.1)?:<cannot open shared object>)", Weight::consequence},
      {code::driver_too_old, "<NVML Shared Library Not Found|CUDA driver library cannot be found>",
       Weight::consequence},
      {code::gpus_hidden, "<Failed to infer device type>", Weight::wrapper},
      {code::container_runtime_missing, R"(<could not select device driver>.{0,30}gpu)"},
      {code::container_runtime_missing,
       "<unknown or invalid runtime name: nvidia|Unknown runtime specified nvidia|unresolvable CDI devices nvidia|"
       "nvidia-container-runtime-hook: executable file not found|nvidia-container-runtime: executable file not found>"},
  };
  append(rules,
         bare_status(code::driver_mismatch, "cudaErrorSystemDriverMismatch|CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "803"));
  append(rules, bare_status(code::compat_driver,
                            "cudaErrorCompatNotSupportedOnDevice|CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE", "804"));
  append(rules, bare_status(code::driver_not_loaded, "cudaErrorSystemNotReady|CUDA_ERROR_SYSTEM_NOT_READY", "802"));
  for (Rule rule : bare_status(code::gpus_hidden, "cudaErrorNoDevice|CUDA_ERROR_NO_DEVICE", "100")) {
    rule.weight = Weight::consequence;
    rules.push_back(std::move(rule));
  }
  return rules;
}

}  // namespace cudapick
