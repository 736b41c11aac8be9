#include "builds/cmake/folder.hpp"

#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/library_probe.hpp"
#include "discover/nvcc_location.hpp"
#include "handover/build_files.hpp"
#include "os/system.hpp"
#include "trial/provenance.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

CMakeValues read_cache(const Path& folder) {
  CMakeValues cache;
  for (const std::string& line : lines_of(read_file(folder / "CMakeCache.txt", 256 << 20).value_or(""))) {
    const size_t colon = line.find(':');
    const size_t equals = line.find('=', colon);
    if (line[0] != '/' && line[0] != '#' && equals != std::string::npos)
      cache[line.substr(0, colon)] = line.substr(equals + 1);
  }
  return cache;
}

bool is_nvcc(const std::string& value) { return Path(value).is_absolute() && Path(value).stem() == "nvcc"; }

/// cudapick sets entries in every folder, so only those of CMake's or the project's own show that CUDA was looked for.
bool has_looked_for_cuda(const Path& folder) {
  static const Pattern k_entry(
      R"((?m)^(?://([^\r\n]*)\r?\n)?(\w*(?:CUDA|NVCC)\w*:\w+=(?:/|\w:/)|\w+:\w+=[^\n]*(?:/nvcc|cudart)))");
  const std::vector<Strings> entries = k_entry.find_all(read_file(folder / "CMakeCache.txt", 256 << 20).value_or(""));
  return std::ranges::any_of(entries, [](const Strings& entry) { return entry[0] != k_cmake_entry_mark; });
}

}  // namespace

CMakeFolder read_cmake_folder(const Path& folder) {
  CMakeFolder result{folder, read_cache(folder)};
  const auto cached = [&](const std::string& name) { return value_of(result.cache, name); };
  // A toolchain file or the project may have set the compiler without the cache, so CMake's own record comes first.
  const std::string release = formatted("{}.{}.{}", cached("CMAKE_CACHE_MAJOR_VERSION"),
                                        cached("CMAKE_CACHE_MINOR_VERSION"), cached("CMAKE_CACHE_PATCH_VERSION"));
  std::string record;
  for (const std::string& name : folder_names(folder / "CMakeFiles")) {
    if (name == release || name.starts_with(release + "-"))
      record = read_file(folder / "CMakeFiles" / name / "CMakeCUDACompiler.cmake").value_or("");
  }
  const auto recorded = [&](const std::string& name) {
    const std::string start = formatted("set({} \"", name);
    const size_t at = record.find(start);
    return at == std::string::npos
               ? ""
               : record.substr(at + start.size(), record.find('"', at + start.size()) - at - start.size());
  };
  FolderToolchain toolchain{.folder = folder,
                            .fresh_start = k_on_windows
                                               ? "add `--fresh` to the cmake command, or delete the folder"
                                               : formatted("add `--fresh` to the cmake command, or `rm -r {} {}`",
                                                           sh_quoted((folder / "CMakeCache.txt").string()),
                                                           sh_quoted((folder / "CMakeFiles").string()))};
  if (is_nvcc(recorded("CMAKE_CUDA_COMPILER"))) {
    toolchain.nvcc = recorded("CMAKE_CUDA_COMPILER");
    toolchain.version = Version::parse(recorded("CMAKE_CUDA_COMPILER_VERSION")).value_or(Version{});
    toolchain.host = recorded("CMAKE_CUDA_HOST_LINK_LAUNCHER");
  }
  if (recorded("CMAKE_CUDA_COMPILER_ID") == "Clang") {
    toolchain.clang = recorded("CMAKE_CUDA_COMPILER");
    toolchain.nvcc = Path(recorded("CMAKE_CUDA_COMPILER_TOOLKIT_ROOT")) / "bin/nvcc";
    toolchain.version = Version::parse(recorded("CMAKE_CUDA_COMPILER_TOOLKIT_VERSION")).value_or(Version{});
  }
  for (const std::string& name : cmake_nvcc_entries()) {
    if (toolchain.nvcc.empty() && is_nvcc(cached(name))) toolchain.nvcc = cached(name);
  }
  if (!toolchain.nvcc.empty() && (!record.empty() || has_looked_for_cuda(folder))) result.toolchain = toolchain;
  return result;
}

Strings mixed_cache_entries(Machine& machine, const CMakeFolder& folder, const Toolchain& toolchain) {
  const Provenance provenance(machine, toolchain);
  Strings mixed;
  if (folder.toolchain && locate_nvcc(machine, folder.toolchain->nvcc) != toolchain.toolkit.nvcc) {
    mixed.push_back(formatted("the compiler is {}", folder.toolchain->nvcc));
  }
  for (const auto& [name, value] : folder.cache) {
    if (!Path(value).is_absolute() || contains(value, ";")) continue;
    bool is_mixed = has(cmake_nvcc_entries(), name) && is_nvcc(value) && Path(value) != folder.toolchain->nvcc &&
                    locate_nvcc(machine, value) != toolchain.toolkit.nvcc;
    std::vector<Path> files = {value};
    // A folder counts only for the header that its entry is about: /usr/include may be there for any reason.
    const std::string subject = lowercase(name);
    if (contains(subject, "include") && subject.starts_with("cuda"))
      files.push_back(Path(value) / "cuda_runtime_api.h");
    for (const Library& library : toolchain.libraries) {
      if (Path(value).filename() == library_kind(library.name).archive && machine.is_file(value))
        is_mixed = is_mixed || !is_static_form(machine, value, library);
      if (!contains(subject, library.name) || !contains(subject, "inc")) continue;
      files = {value, Path(value) / library_kind(library.name).headers[0]};
    }
    for (const Path& file : files) is_mixed = is_mixed || !provenance.displaced_by(file).empty();
    if (is_mixed) mixed.push_back(formatted("{} is {}", name, value));
  }
  return mixed;
}

}  // namespace cudapick
