#include "catalog/libraries.hpp"

#include "catalog/codes.hpp"

namespace cudapick {

const std::vector<LibraryKind>& library_kinds() {
  static const std::vector<LibraryKind> k_kinds = {
      {.name = "cudnn",
       .title = "cuDNN",
       .is_separate = true,
       .headers = {"cudnn.h"},
       .version_headers = {"cudnn_version.h", "cudnn.h"},
       .version_macros = {"CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"},
       .link_name = "cudnn",
       .files = R"(cudnn(_\w+)?\..*)",
       .function = "cudnnGetVersion",
       .version_function = "cudnnGetVersion",
       .cuda_version_function = "cudnnGetCudartVersion",
       .inner_headers = {"cudnn_version.h", "cudnn_ops_infer.h", "cudnn_ops.h", "cudnn_graph.h", "cudnn_backend.h"},
       .licence = "NVIDIA's cuDNN licence, https://docs.nvidia.com/deeplearning/cudnn/",
       .conda_package = "cudnn",
       .wheel = "nvidia-cudnn-cu{}",
       .system_packages = {"libcudnn9-dev-cuda-{}", "libcudnn9-devel-cuda-{}", "cudnn"},
       .wheel_megabytes = 800},
      {.name = "nccl",
       .title = "NCCL",
       .is_separate = true,
       .headers = {"nccl.h"},
       .version_headers = {"nccl.h"},
       .version_macros = {"NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"},
       .link_name = "nccl",
       .archive = "libnccl_static.a",
       .files = R"(nccl(_\w+)?(\..*)?)",
       .function = "ncclGetVersion",
       .version_text = R"(NCCL version (\d+\.\d+\.\d+)[\w.-]*\+cuda(\d+\.\d+))",
       .licence = "NVIDIA's NCCL licence, https://github.com/NVIDIA/nccl/blob/master/LICENSE.txt",
       .conda_package = "nccl",
       .wheel = "nvidia-nccl-cu{}",
       .system_packages = {"'libnccl2=*+cuda{}.?' 'libnccl-dev=*+cuda{}.?'",
                           "'libnccl-2*+cuda{}.*' 'libnccl-devel-2*+cuda{}.*'", "nccl"},
       .wheel_megabytes = 200},
      {.name = "cutensor",
       .title = "cuTENSOR",
       .is_separate = true,
       .headers = {"cutensor.h"},
       .version_headers = {"cutensor.h"},
       .version_macros = {"CUTENSOR_MAJOR", "CUTENSOR_MINOR", "CUTENSOR_PATCH"},
       .link_name = "cutensor",
       .files = "cutensor.*",
       .function = "cutensorGetVersion",
       .licence = "NVIDIA's cuTENSOR licence, https://docs.nvidia.com/cuda/cutensor/latest/license.html",
       .conda_package = "cutensor",
       .wheel = "cutensor-cu{}",
       .wheel_folder = "cutensor",
       .wheel_megabytes = 350},
      {.name = "cublas",
       .title = "cuBLAS",
       .headers = {"cublas_v2.h", "cublas.h", "cublas_api.h", "cublasLt.h", "cublasXt.h"},
       .version_headers = {"cublas_api.h"},
       .version_macros = {"CUBLAS_VER_MAJOR", "CUBLAS_VER_MINOR", "CUBLAS_VER_PATCH"},
       .link_name = "cublas",
       .files = "(cublas|nvblas).*",
       .function = "cublasCreate",
       .shares_toolkit_major = true,
       .conda_package = "libcublas-dev",
       .wheel = "nvidia-cublas",
       .wheel_megabytes = 500},
      {.name = "cufft",
       .title = "cuFFT",
       .headers = {"cufft.h", "cufftXt.h", "cufftw.h"},
       .version_headers = {"cufft.h"},
       .version_macros = {"CUFFT_VER_MAJOR", "CUFFT_VER_MINOR", "CUFFT_VER_PATCH"},
       .link_name = "cufft",
       .files = "cufft.*",
       .function = "cufftCreate",
       .conda_package = "libcufft-dev",
       .wheel = "nvidia-cufft",
       .wheel_megabytes = 250},
      {.name = "curand",
       .title = "cuRAND",
       .headers = {"curand.h", "curand_kernel.h"},
       .version_headers = {"curand.h"},
       .version_macros = {"CURAND_VER_MAJOR", "CURAND_VER_MINOR", "CURAND_VER_PATCH"},
       .link_name = "curand",
       .files = "curand.*",
       .function = "curandCreateGenerator",
       .conda_package = "libcurand-dev",
       .wheel = "nvidia-curand",
       .wheel_megabytes = 60},
      {.name = "cusolver",
       .title = "cuSOLVER",
       .headers = {"cusolverDn.h", "cusolverSp.h", "cusolver_common.h"},
       .version_headers = {"cusolver_common.h"},
       .version_macros = {"CUSOLVER_VER_MAJOR", "CUSOLVER_VER_MINOR", "CUSOLVER_VER_PATCH"},
       .link_name = "cusolver",
       .files = "cusolver.*",
       .function = "cusolverDnCreate",
       .required_components = {"cublas", "cusparse"},
       .conda_package = "libcusolver-dev",
       .wheel = "nvidia-cusolver",
       .wheel_megabytes = 800},
      {.name = "cusparse",
       .title = "cuSPARSE",
       .headers = {"cusparse.h", "cusparse_v2.h"},
       .version_headers = {"cusparse.h"},
       .version_macros = {"CUSPARSE_VER_MAJOR", "CUSPARSE_VER_MINOR", "CUSPARSE_VER_PATCH"},
       .link_name = "cusparse",
       .files = "cusparse.*",
       .function = "cusparseCreate",
       .conda_package = "libcusparse-dev",
       .wheel = "nvidia-cusparse",
       .wheel_megabytes = 200},
      {.name = "nvrtc",
       .title = "NVRTC",
       .headers = {"nvrtc.h"},
       .link_name = "nvrtc",
       .files = "nvrtc.*",
       .function = "nvrtcVersion",
       .shares_toolkit_major = true,
       .conda_package = "cuda-nvrtc-dev",
       .wheel = "nvidia-cuda-nvrtc",
       .wheel_megabytes = 90},
      {.name = "nvtx",
       .title = "NVTX",
       .headers = {"nvtx3/nvToolsExt.h"},
       .files = "(nvtx3|nvToolsExt).*",
       .function = "nvtxRangePop",
       .conda_package = "cuda-nvtx-dev",
       .wheel = "nvidia-nvtx"},
      {.name = "cupti",
       .title = "CUPTI",
       .headers = {"cupti.h"},
       .link_name = "cupti",
       .files = R"((cupti|nvperf|pcsamplingutil).*|generated_\w+_meta\.h|checkpoint\.so)",
       .function = "cuptiGetVersion",
       .conda_package = "cuda-cupti-dev",
       .wheel = "nvidia-cuda-cupti",
       .wheel_megabytes = 10},
  };
  return k_kinds;
}

const LibraryKind* find_library_kind(std::string_view name) {
  const auto found = std::ranges::find(library_kinds(), name, &LibraryKind::name);
  return found == library_kinds().end() ? nullptr : &*found;
}

const LibraryKind& library_kind(std::string_view name) {
  const LibraryKind* kind = find_library_kind(name);
  if (kind == nullptr) throw std::logic_error(formatted("no library named {}", name));
  return *kind;
}

const std::vector<const LibraryKind*>& separate_libraries() {
  static const auto k_separate = filtered(pointers_to(library_kinds()), &LibraryKind::is_separate);
  return k_separate;
}

bool is_separate_library(std::string_view name) {
  const LibraryKind* kind = find_library_kind(name);
  return kind != nullptr && kind->is_separate;
}

const LibraryKind* library_of_code(Code code) {
  for (const LibraryKind* kind : separate_libraries()) {
    if (code == kind->not_found_code() || code == kind->mismatch_code()) return kind;
  }
  return nullptr;
}

Strings LibraryKind::root_variables() const {
  return mapped(Strings{"_ROOT", "_HOME", "_PATH", "_ROOT_DIR", "_DIR"},
                [&](const std::string& ending) { return uppercase(name) + ending; });
}

Code LibraryKind::not_found_code() const { return is_separate ? Code(name + "-not-found") : code::math_libs_not_found; }

Code LibraryKind::mismatch_code() const { return is_separate ? Code(name + "-mismatch") : code::math_libs_not_found; }

std::string separate_library_pattern() { return joined(mapped(separate_libraries(), &LibraryKind::name), "|"); }

}  // namespace cudapick
