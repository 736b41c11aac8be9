#include "catalog/titles.hpp"

#include "catalog/libraries.hpp"

namespace cudapick {
namespace {

std::string with_version(const std::string& name, const Version& version) {
  return version.known() ? formatted("{} {}", name, version) : name;
}

}  // namespace

std::string title(Family family) {
  switch (family) {
    case Family::gcc: return "GCC";
    case Family::clang: return "Clang";
    case Family::msvc: return "MSVC";
    default: return "compiler";
  }
}

std::string title(const Compiler& compiler) {
  const bool is_other = compiler.family == Family::other;
  return with_version(is_other ? compiler.cxx.filename().string() : title(compiler.family), compiler.version);
}

std::string title(const Toolkit& toolkit) { return with_version("CUDA", toolkit.version.release()); }

std::string title(const Library& library) {
  const LibraryKind* kind = find_library_kind(library.name);
  return with_version(kind != nullptr ? kind->title : library.name, library.version) +
         (library.is_static ? " (static)" : "");
}

std::string found_line(const Toolchain& toolchain) {
  std::string how = title(toolchain.host);
  if (toolchain.cuda_compiler == CudaCompiler::clang) how += " in nvcc's place";
  if (!toolchain.mpi_wrapper.empty()) how += formatted(" under {}", toolchain.mpi_wrapper.filename());
  if (toolchain.is_cross()) how += formatted(" for {}", toolchain.host.target);
  return formatted("Found CUDA Toolkit v{} (using {})", toolchain.toolkit.version, how);
}

}  // namespace cudapick
