#pragma once

#include "catalog/python_packages.hpp"
#include "runtime/installation.hpp"

namespace cudapick {

/// An installed package that uses CUDA, or a well-known one that could.
struct CudaPackage {
  /// The distribution's where there is one, as in `onnxruntime-gpu`.
  std::string name;
  std::string version;
  /// Either may be null.
  const PackageKind* kind = nullptr;
  const Distribution* distribution = nullptr;
  /// Each entry holds the builds of one binary, of which the package loads the one that fits.
  std::vector<std::vector<Path>> binaries;
  /// The libraries that it opens by name. Each entry holds names of which one will do.
  std::vector<Strings> opens;
  /// As far as it is known: `12.8`, `12` or nothing.
  Version cuda;
  Preloading preloading = Preloading::none;
  bool is_cpu_only = false;
  bool extends_torch = false;
  bool imports_torch = false;

  [[nodiscard]] bool is(std::string_view kind_name) const { return kind != nullptr && kind->name == kind_name; }
  /// `torch 2.9.1`
  [[nodiscard]] std::string title() const { return version.empty() ? name : name + " " + version; }
};

/// The well-known ones first, torch before all. They point into the installation.
std::vector<CudaPackage> find_cuda_packages(Machine& machine, const Installation& installation);

/// Adds the CUDA libraries that a binary spells out in order to open them, grouped by library.
void add_names_in_constants(const Path& file, const ElfFacts& elf, std::map<std::string, Strings>& names);
bool is_torch_library(std::string_view file_name);
/// The section that holds a binary's GPU code; null when it has none.
const ElfSection* gpu_code_section(const ElfFacts& elf);
/// The CUDA major of the libraries that a binary names; 0 when they do not tell.
int cuda_major_of_names(const Strings& library_names);

}  // namespace cudapick
