#include "catalog/runtime_libraries.hpp"

#include "catalog/libraries.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

/// The one with the longest stem that the text starts with.
const RuntimeLibrary* library_at_start_of(std::string_view text) {
  const std::string small = lowercase(text);
  const RuntimeLibrary* found = nullptr;
  for (const RuntimeLibrary& library : runtime_libraries()) {
    if (small.starts_with(lowercase(library.stem)) && (found == nullptr || library.stem.size() > found->stem.size()))
      found = &library;
  }
  return found;
}

bool has_own_versions(const RuntimeLibrary& library) { return contains(library.wheel, "{}"); }

std::vector<RuntimeLibrary> completed(std::vector<RuntimeLibrary> libraries) {
  for (RuntimeLibrary& library : libraries) {
    if (!library.wheel.empty()) continue;
    const LibraryKind& kind = library_kind(library.stem);
    library.wheel = kind.wheel;
    library.conda_package = replaced(kind.conda_package, "-dev", "");
  }
  return libraries;
}

}  // namespace

const std::vector<RuntimeLibrary>& runtime_libraries() {
  static const std::vector<RuntimeLibrary> k_libraries = completed({
      {"cudart", {"11.0", "12", "13"}, "nvidia-cuda-runtime", "cuda-cudart"},
      {"cublas", {"11", "12", "13"}},
      {"cufft", {"10", "11", "12"}},
      {"curand", {"10", "10", "10"}},
      {"cusolver", {"11", "11", "12"}},
      {"cusparse", {"11", "12", "12"}},
      {"nvrtc", {"11.2", "12", "13"}},
      {"cupti", {"11.8", "12", "13"}},
      {"nvJitLink", {"", "12", "13"}, "nvidia-nvjitlink", "libnvjitlink"},
      {"nvjpeg", {"11", "12", "13"}, "nvidia-nvjpeg", "libnvjpeg"},
      {"npp", {"11", "12", "13"}, "nvidia-npp", "libnpp"},
      {"cufile", {"", "0", "0"}, "nvidia-cufile", "libcufile"},
      {"nvToolsExt", {"1", "1", ""}, "nvidia-nvtx", "cuda-nvtx"},
      {"cudnn", {"9", "9", "9"}, "", "", 8},
      {"nccl", {"2", "2", "2"}},
      {"cutensor", {"2", "2", "2"}},
      {"cusparseLt", {"", "0", "0"}, "nvidia-cusparselt-cu{}", "cusparselt"},
      {"nvshmem", {"3", "3", "3"}, "nvidia-nvshmem-cu{}", "libnvshmem3"},
      {"nvinfer", {"10", "10", "10"}, "tensorrt-cu{}", "", 10},
      {"nvonnxparser", {"10", "10", "10"}, "tensorrt-cu{}", "", 10},
  });
  return k_libraries;
}

const RuntimeLibrary& runtime_library(std::string_view stem) {
  const RuntimeLibrary* library = library_at_start_of(stem);
  if (library == nullptr) throw std::logic_error(formatted("no run-time library named {}", stem));
  return *library;
}

int LibraryName::cuda_major() const {
  if (has_own_versions(*library) || !version.known()) return 0;
  if (library->versions[1] == "12" && library->versions[2] == "13") return version.major();
  // Until CUDA 10.1 every library was named for the release, and in the rest of CUDA 10 for its major.
  const bool names_release = version.parts.size() == 2 && version.major() >= 6 && version.major() <= 10;
  if (names_release || (version.major() == 10 && library->stem == "cusparse")) return version.major();
  std::vector<int> majors;
  for (size_t index = 0; index < k_wheel_majors.size(); ++index) {
    if (library->versions.at(index) == std::to_string(version.major())) majors.push_back(k_wheel_majors.at(index));
  }
  return majors.size() == 1 ? majors[0] : 0;
}

std::optional<LibraryName> parse_library_name(std::string_view file_name) {
  // auditwheel and its like put a digest after the stem.
  static const Pattern k_shared(
      R"(lib([A-Za-z_]+(?:-builtins)?)(?:[-.][0-9a-f]{8})?\.so(?:\.(\d{1,4}(?:\.\d{1,4})*))?)");
  static const Pattern k_dll(R"((?i)([a-z_]+(?:-builtins)?)64_(\d{1,3})(?:_\d)?\.dll)");
  const bool is_dll = !file_name.starts_with("lib");
  const std::string_view start = is_dll ? file_name : file_name.substr(3);
  if (!start.starts_with("cu") && !start.starts_with('n')) return std::nullopt;
  const auto parts = (is_dll ? k_dll : k_shared).match(file_name);
  const RuntimeLibrary* library = parts ? library_at_start_of((*parts)[0]) : nullptr;
  if (!parts || library == nullptr) return std::nullopt;
  Version version = Version::parse((*parts)[1]).value_or(Version{});
  // cudart64_110.dll is of version 11.0.
  if (is_dll && version.major() >= 70) version = {{version.major() / 10, version.major() % 10}};
  return LibraryName{library, (*parts)[0], version};
}

bool is_driver_library(std::string_view file_name) {
  return file_name.starts_with("libcuda.so") || file_name.starts_with("libnvidia-") ||
         lowercase(file_name) == "nvcuda.dll";
}

const RuntimeLibrary* library_of_symbol(std::string_view symbol) {
  while (symbol.starts_with('_')) symbol.remove_prefix(1);
  if (symbol.starts_with("cuda")) return &runtime_library("cudart");
  return symbol.starts_with("cu") || symbol.starts_with('n') ? library_at_start_of(symbol) : nullptr;
}

std::string library_file_name(std::string_view stem, std::string_view version, bool for_windows) {
  if (!for_windows) return formatted("lib{}.so.{}", stem, version);
  if (stem != "nvrtc") return formatted("{}64_{}.dll", stem, replaced(version, ".", ""));
  return formatted("nvrtc64_{}{}_0.dll", replaced(version, ".", ""), contains(version, ".") ? "" : "0");
}

Strings library_file_names(const RuntimeLibrary& library, int cuda_major, bool for_windows) {
  const auto* const major = std::ranges::find(k_wheel_majors, cuda_major);
  if (major == k_wheel_majors.end()) return {};
  const std::string& version = library.versions.at(static_cast<size_t>(major - k_wheel_majors.begin()));
  if (version.empty()) return {};
  Strings names = {library_file_name(library.stem, version, for_windows)};
  if (library.stem == "cudnn" && cuda_major < 13) names.push_back(library_file_name("cudnn", "8", for_windows));
  return names;
}

Strings parts_opened_by(const LibraryName& name, bool for_windows) {
  if (name.stem != "cudnn" || name.version.major() < 8) return {};
  const Strings stems = name.version.major() == 8 ? Strings{"cudnn_ops_infer", "cudnn_cnn_infer"}
                                                  : Strings{"cudnn_graph", "cudnn_ops", "cudnn_cnn"};
  return mapped(stems, [&](const std::string& stem) {
    return library_file_name(stem, std::to_string(name.version.major()), for_windows);
  });
}

std::string wheel_name(const RuntimeLibrary& library, int cuda_major) {
  if (cuda_major < k_wheel_majors.front()) return "";
  if (has_own_versions(library)) return replaced(library.wheel, "{}", std::to_string(cuda_major));
  // From CUDA 13 on, only the version tells the major.
  return cuda_major >= 13 ? library.wheel : formatted("{}-cu{}", library.wheel, cuda_major);
}

std::string wheel_requirement(const LibraryName& name, int cuda_major) {
  if (name.version.known() && name.version.major() < name.library->first_major_in_wheel) return "";
  std::string wheel = wheel_name(*name.library, cuda_major);
  const bool needs_version = has_own_versions(*name.library) || cuda_major >= 13;
  if (wheel.empty() || !needs_version || name.version.major() < 2) return wheel;
  return formatted("{}=={}.*", wheel, name.version.major());
}

std::string conda_requirement(const LibraryName& name, int cuda_major) {
  const std::string& package = name.library->conda_package;
  if (package.empty()) return "";
  if (has_own_versions(*name.library))
    return name.version.major() < 2 ? package : formatted("{}={}", package, name.version.major());
  if (cuda_major >= 12) return package;
  const bool tells_minor = name.version.parts.size() > 1 && name.version.major() < 11;
  return tells_minor ? formatted("cudatoolkit={}", name.version.release()) : formatted("cudatoolkit={}", cuda_major);
}

bool is_library_wheel(std::string_view package) {
  static const Pattern k_name(
      R"(cuda-toolkit|cutensor(-cu\d+)?|tensorrt(-cu\d+)?-libs|)"
      R"(nvidia-(cuda-[a-z-]+|cu(blas|fft|rand|solver|sparse|file|dnn|dss|dla|libos)[a-z]*|nccl|npp|)"
      R"(nv(jitlink|jpeg|fatbin|ptxcompiler|shmem|tx|vm))(-cu\d+)?)");
  return k_name.matches(package);
}

int cuda_major_in_name(std::string_view name) {
  static const Pattern k_major(R"([-_+./]cu(?:da)?-?(1\d)(?:\d|x)?(?:\b|_|torch))");
  return parse_number(k_major.first_group(name)).value_or(0);
}

}  // namespace cudapick
