#include "builds/cmake/request.hpp"

#include "builds/cmake/windows/generator.hpp"
#include "catalog/libraries.hpp"
#include "os/system.hpp"

namespace cudapick {

Request request_from_cmake(Request request, const CMakeValues& definitions) {
  int order = 0;
  const auto add = [&](const std::string& key, const std::string& name) {
    ++order;
    const std::string value = cleaned(value_of(definitions, name));
    if (value.empty() || value.ends_with("NOTFOUND")) return;
    const Origin origin{Rank::command, order, "-D" + name};
    std::erase_if(request.settings, [&](const Setting& setting) { return setting.origin == origin; });
    request.set(key, value, origin);
  };
  // Clang names no toolkit, and a bare `nvcc` is the one that the hand-over puts on PATH.
  const std::string compiler = value_of(definitions, "CMAKE_CUDA_COMPILER");
  if (!contains(compiler, "clang") && cleaned(compiler) != "nvcc") add("cuda", "CMAKE_CUDA_COMPILER");
  for (const char* name : {"CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"}) add("cuda", name);
  for (const char* name : {"CMAKE_CUDA_HOST_COMPILER", "CUDA_HOST_COMPILER"}) add("host", name);
  add("cxx", "CMAKE_CXX_COMPILER");
  add("project-arch", "CMAKE_CUDA_ARCHITECTURES");
  if (contains(value_of(definitions, "CMAKE_CUDA_FLAGS"), "-allow-unsupported-compiler"))
    add("allow-unsupported-compiler", "CMAKE_CUDA_FLAGS");
  for (const LibraryKind& kind : library_kinds()) {
    if (kind.is_separate) add(kind.name + "-root", kind.root_variables()[0]);
  }
  if constexpr (k_on_windows) windows::add_generator_pins(request, definitions);
  return request;
}

}  // namespace cudapick
