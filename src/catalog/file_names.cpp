#include "catalog/file_names.hpp"

#include <map>

#include "catalog/libraries.hpp"
#include "util/pattern.hpp"

namespace cudapick {

namespace {

std::string_view without_lib(std::string_view name) {
  return name.starts_with("lib") && !name.ends_with(".h") ? name.substr(3) : name;
}

/// The library that each telling header stands for.
const std::map<std::string, std::string, std::less<>>& telling_headers() {
  static const auto k_headers = [] {
    std::map<std::string, std::string, std::less<>> headers;
    for (const std::string& name : runtime_headers()) headers[name] = "cuda";
    // Header-only libraries are often copied into projects, and suit any release.
    for (const LibraryKind& kind : library_kinds()) {
      if (kind.link_name.empty()) continue;
      for (const std::string& name : kind.telling_headers()) headers[Path(name).filename().string()] = kind.name;
    }
    return headers;
  }();
  return k_headers;
}

}  // namespace

const Strings& runtime_headers() {
  static const Strings k_names = {"cuda_runtime_api.h", "driver_types.h", "cuda.h", "cuda_fp16.h"};
  return k_names;
}

bool is_cuda_tool(std::string_view name) {
  static const Pattern k_tools(
      R"(nvcc(\.profile)?|__nvcc_\w+|bin2c|cicc|crt|cu\+\+filt|cudafe\+\+|cuobjdump|fatbinary|nvdisasm|nvlink|nvprune|)"
      R"(ptxas|tileiras|compute-sanitizer|cuda-.*|cuda_.*|computeprof|ncu(-ui)?|nsight.*|nsys.*|nv-nsight.*|nvprof|nvvp)");
  return k_tools.matches(name);
}

bool is_toolkit_file(std::string_view name) {
  static const Pattern k_files = [] {
    Strings alternatives = {
        R"(cuda\.h|cuda[_A-Zdlr].*|cuda|cub|cccl|crt|nv|thrust|cuComplex\.h|cufilt.*|culibos\.a|cuinj.*|accinj.*)",
        R"(cooperative_groups.*|nv([Ff]atbin|vm|PTXCompiler|ptxcompiler|functional).*)",
        R"(nv_decode\.h|sm_\d+_\w+\.h(pp)?|fatbinary\w*\.h|mma\.h|metis_static\.a|lapack_static\.a)",
        R"((builtin|device|driver|library|surface|texture|vector)_types\.h|channel_descriptor\.h|math_constants\.h)",
        R"((common|device\w*|driver|math|surface\w*|texture\w*|vector)_functions\.h(pp)?|device_launch_parameters\.h)",
        R"(host_(config|defines)\.h)"};
    for (const LibraryKind& kind : library_kinds()) {
      if (!kind.is_separate) alternatives.push_back(kind.files);
    }
    return Pattern(joined(alternatives, "|"));
  }();
  return k_files.matches(without_lib(name));
}

bool is_file_of(const std::string& library, std::string_view name) {
  static const std::map<std::string, Pattern> k_patterns = [] {
    std::map<std::string, Pattern> patterns;
    for (const LibraryKind& kind : library_kinds()) patterns.emplace(kind.name, kind.files);
    return patterns;
  }();
  return k_patterns.at(library).matches(without_lib(name));
}

bool is_telling_header(std::string_view path) {
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  return name.ends_with(".h") && telling_headers().contains(name);
}

std::string cuda_library_name(std::string_view file_name) {
  if (file_name.starts_with("lib")) file_name.remove_prefix(3);
  // auditwheel appends a dash and a digest.
  std::string_view stem = file_name.substr(0, file_name.find_first_of(".-"));
  if (file_name.ends_with(".dll")) stem = stem.substr(0, stem.find("64_"));
  if (stem.ends_with("_static")) stem.remove_suffix(7);
  if (stem == "cudart") return "cuda";
  const auto kind = std::ranges::find(library_kinds(), stem, &LibraryKind::link_name);
  return kind == library_kinds().end() || stem.empty() ? "" : kind->name;
}

std::string library_of_header(std::string_view file_name) {
  const auto found = telling_headers().find(file_name);
  return found == telling_headers().end() ? "" : found->second;
}

}  // namespace cudapick
