#include "builds/cmake/request.hpp"

#include "builds/cmake/cross.hpp"
#include "builds/cmake/windows/generator.hpp"
#include "catalog/compiler_names.hpp"
#include "catalog/libraries.hpp"
#include "os/system.hpp"

namespace cudapick {

Request request_from_cmake(Request request, const CMakeValues& definitions) {
  int order = 0;
  const auto add_value = [&](const std::string& key, const std::string& name, const std::string& value) {
    ++order;
    if (value.empty() || value.ends_with("NOTFOUND")) return;
    const Origin origin{Rank::command, order, "-D" + name};
    std::erase_if(request.settings,
                  [&](const Setting& setting) { return setting.origin == origin && setting.key == key; });
    request.set(key, value, origin);
  };
  const auto add = [&](const std::string& key, const std::string& name) {
    add_value(key, name, cleaned(value_of(definitions, name)));
  };
  add("compiler", "CMAKE_CUDA_COMPILER");
  // A bare `nvcc` is the one that the hand-over puts on PATH.
  const std::string compiler = last_program_in(value_of(definitions, "CMAKE_CUDA_COMPILER"));
  if (is_named_nvcc(compiler) && compiler != "nvcc") add("cuda", "CMAKE_CUDA_COMPILER");
  for (const char* name : {"CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"}) add("cuda", name);
  for (const char* name : {"CMAKE_CUDA_HOST_COMPILER", "CUDA_HOST_COMPILER"}) add("host", name);
  const std::string cxx = cleaned(value_of(definitions, "CMAKE_CXX_COMPILER"));
  const std::string target = cmake_project_target(definitions);
  add_value("cxx", "CMAKE_CXX_COMPILER", cxx.empty() || target.empty() ? cxx : cxx + cmake_cross_flags(definitions));
  add_value("project-target", "CMAKE_SYSTEM_NAME", target);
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
