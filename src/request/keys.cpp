#include "request/keys.hpp"

#include "catalog/frameworks.hpp"
#include "catalog/libraries.hpp"
#include "catalog/mechanisms.hpp"

namespace cudapick {

const std::vector<RequestKey>& request_keys() {
  static const std::vector<RequestKey> k_keys = {
      {"cuda", "VERSION|PATH", "The toolkit: 12, 12.4, \">=12.2,<13\", its folder or its nvcc"},
      {"host", "NAME|PATH", "nvcc's host compiler: gcc, gcc-12, clang or a program", {"gcc", "clang"}},
      {"with", "LIBRARIES", "Libraries that must fit: cudnn,nccl, \"cudnn>=9\", nccl:static, cublas",
       mapped(library_kinds(), &LibraryKind::name)},
      {"arch", "LIST", "GPU architectures to build for: 86, 8.6, sm_90a, 90+PTX, native", {"native"}},
      {"std",
       "YEAR",
       "The C++ standard to prove (default: 17, or the newest an older toolkit has)",
       {"14", "17", "20", "23"}},
      {"for", "FRAMEWORK", "All that an extension of torch, jax or cupy needs",
       mapped(framework_kinds(), &FrameworkKind::name)},
      {"python", "PATH", "The Python environment: its folder or its python"},
      {"target", "FILE|slurm:PARTITION|aarch64", "Build for other machines; may be repeated", {"aarch64"}},
      {"compiler", "nvcc|clang|PATH", "What compiles CUDA: nvcc, clang, clang-19 or a program", {"nvcc", "clang"}},
      {"locked", "", "Use exactly the versions in cudapick.lock, or refuse"},
      {"disable", "MECHANISMS", "Parts of the hand-over to leave out; `run --dry-run` names them", mechanism_names()},
  };
  return k_keys;
}

bool is_list_key(std::string_view name) {
  return name == "with" || name == "arch" || name == "target" || name == "disable";
}

}  // namespace cudapick
