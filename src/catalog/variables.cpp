#include "catalog/variables.hpp"

#include <array>

#include "catalog/libraries.hpp"
#include "model/architecture_spelling.hpp"

namespace cudapick {

namespace {

struct VariableRow {
  const char* name;
  uint32_t uses;
};

constexpr uint32_t uses(std::initializer_list<Use> list) {
  uint32_t bits = 0;
  for (const Use use : list) bits |= 1U << static_cast<unsigned>(use);
  return bits;
}

std::array<Strings, 32> variables_by_use() {
  using enum Use;
  constexpr VariableRow k_variables[] = {
      {"CUDACXX", uses({pins_toolkit, names_nvcc})},
      {"CUDAToolkit_ROOT", uses({pins_toolkit, root_when_steering, root_on_windows})},
      {"CUDA_PATH", uses({pins_toolkit, root_always, root_on_windows})},
      {"CUDA_HOME", uses({pins_toolkit, root_always, root_on_windows})},
      {"CUDA_ROOT", uses({prefers_toolkit, root_when_steering})},
      {"CUDA_TOOLKIT_ROOT_DIR", uses({prefers_toolkit, root_when_steering})},
      {"CUDAPATH", uses({root_when_steering})},
      {"CUDA_INSTALL_PATH", uses({root_when_steering})},
      // These are rare, or may be a Makefile's name for its own folder of CUDA sources.
      {"CUDA_TOOLKIT_ROOT", uses({root_if_present})},
      {"CUDATOOLKIT_ROOT", uses({root_if_present})},
      {"CUDA_BIN_PATH", uses({prefers_toolkit, root_if_present})},
      {"CUDA_DIR", uses({root_if_present})},
      {"CUDADIR", uses({root_if_present})},
      {"EBROOTCUDA", uses({prefers_toolkit})},
      {"NVHPC_CUDA_HOME", uses({prefers_toolkit, root_if_present})},
      {"NVCC", uses({prefers_toolkit, names_nvcc})},
      {"CUDA_NVCC_EXECUTABLE", uses({names_nvcc})},
      {"PYTORCH_NVCC", uses({names_nvcc})},
      {"VIRTUAL_ENV", uses({names_environment})},
      {"CONDA_PREFIX", uses({names_environment})},
      {"CC", uses({names_project_compiler})},
      {"CXX", uses({names_project_compiler})},
      {"CUDAHOSTCXX", uses({names_host})},
      {"NVCC_CCBIN", uses({names_host})},
      // In the order in which nvcc lets them win.
      {"NVCC_APPEND_FLAGS", uses({nvcc_flags, decides_trial})},
      {"CUDAFLAGS", uses({nvcc_flags})},
      {"NVCC_PREPEND_FLAGS", uses({nvcc_flags, decides_trial})},
      {"CFLAGS", uses({compiler_flags})},
      {"CPPFLAGS", uses({compiler_flags})},
      {"CXXFLAGS", uses({compiler_flags})},
      {"LDFLAGS", uses({compiler_flags})},
      {"PATH", uses({program_path})},
      {"CMAKE_PREFIX_PATH", uses({prefix_path, leads_to_libraries, msvc_search_path})},
      {"LIBRARY_PATH", uses({library_path, leads_to_libraries, shadows_files, decides_trial})},
      {"LD_LIBRARY_PATH", uses({library_path, leads_to_libraries, shadows_files, decides_trial})},
      {"LD_RUN_PATH", uses({library_path, decides_trial})},
      {"CMAKE_LIBRARY_PATH", uses({library_path, msvc_search_path})},
      {"CPATH",
       uses({header_path, compiler_header_path, cxx_header_path, leads_to_libraries, shadows_files, decides_trial})},
      {"CPLUS_INCLUDE_PATH", uses({header_path, compiler_header_path, cxx_header_path, shadows_files, decides_trial})},
      {"C_INCLUDE_PATH", uses({header_path, compiler_header_path, decides_trial})},
      {"CMAKE_INCLUDE_PATH", uses({header_path, msvc_search_path})},
      {"PKG_CONFIG_PATH", uses({package_path})},
      // nvcc.profile adds to these.
      {"INCLUDES", uses({decides_trial})},
      {"LIBRARIES", uses({decides_trial})},
      {"PTXAS_FLAGS", uses({decides_trial})},
      {"CUDAFE_FLAGS", uses({decides_trial})},
      // MSVC's.
      {"INCLUDE", uses({msvc_search_path, decides_trial})},
      {"LIB", uses({msvc_search_path, decides_trial})},
      {"CL", uses({decides_trial})},
      {"_CL_", uses({decides_trial})},
      {"LINK", uses({decides_trial})},
      {"_LINK_", uses({decides_trial})},
      {"CUDAARCHS", uses({names_architectures})},
      {"TORCH_CUDA_ARCH_LIST", uses({names_architectures})},
  };
  std::array<Strings, 32> lists;
  for (const VariableRow& row : k_variables) {
    for (size_t use = 0; use < lists.size(); ++use) {
      if ((row.uses >> use & 1U) != 0) lists.at(use).emplace_back(row.name);
    }
  }
  return lists;
}

std::string numbers_of(const std::vector<Architecture>& architectures, const char* separator) {
  Strings numbers;
  for (const Architecture& one : architectures) add_once(numbers, std::to_string(one.number));
  return joined(numbers, separator);
}

}  // namespace

const Strings& variables_that(Use use) {
  static const auto k_lists = variables_by_use();
  return k_lists.at(static_cast<size_t>(use));
}

bool is_variable_that(Use use, std::string_view name) { return has(variables_that(use), name); }

bool steers_compilers(std::string_view name) {
  constexpr std::array k_starts = {"GCC_", "COMPILER_PATH", "CCC_",  "CLANG_", "NIX_",       "SPACK_",
                                   "PE_",  "CRAY",          "OMPI_", "MPICH_", "LD_PRELOAD", "CONDA_BUILD_SYSROOT"};
  return std::ranges::any_of(k_starts, [&](const char* start) { return name.starts_with(start); });
}

bool often_decides_answer(std::string_view name) {
  if (name.starts_with("CUDAPICK_")) return false;
  const auto names_library = [&](const LibraryKind* kind) { return name.starts_with(uppercase(kind->name)); };
  // Not any name that ends in PATH: CI gives GITHUB_PATH a new value in each step.
  const bool is_search_path = has(Strings{"PATH", "MODULEPATH", "PYTHONPATH"}, name) ||
                              is_variable_that(Use::leads_to_libraries, name) ||
                              is_variable_that(Use::shadows_files, name);
  return is_search_path || name.starts_with("CUDA") || name == "CXX" ||
         is_variable_that(Use::names_environment, name) || std::ranges::any_of(separate_libraries(), names_library);
}

const std::vector<ArchitectureVariable>& architecture_variables() {
  using List = const std::vector<Architecture>&;
  static const std::vector<ArchitectureVariable> k_variables = {
      {"CUDAARCHS", cmake_architectures},
      {"TORCH_CUDA_ARCH_LIST", torch_architectures},
      {"CUPY_NVCC_GENERATE_CODE", [](List list) { return joined(code_specifications(list), ";"); }},
      {"NVCC_GENCODE", [](List list) { return joined(gencode_flags(list), " "); }},
      {"FLASH_ATTN_CUDA_ARCHS", [](List list) { return numbers_of(list, ";"); }},
      {"TCNN_CUDA_ARCHITECTURES", [](List list) { return numbers_of(list, ";"); }},
      {"FLASHINFER_CUDA_ARCH_LIST",
       [](List list) {
         const auto dotted = [](const Architecture& one) {
           return formatted("{}.{}{}", one.number / 10, one.number % 10, one.variant);
         };
         return joined(mapped(list, dotted), " ");
       }},
      // Rust's CUDA build helpers take a single one.
      {"CUDA_COMPUTE_CAP", [](List list) { return list.size() == 1 ? std::to_string(list[0].number) : ""; }},
  };
  return k_variables;
}

const Strings& cmake_nvcc_entries() {
  static const Strings k_names = {"CMAKE_CUDA_COMPILER", "CUDAToolkit_NVCC_EXECUTABLE", "CUDA_NVCC_EXECUTABLE"};
  return k_names;
}

}  // namespace cudapick
