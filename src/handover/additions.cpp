#include "handover/additions.hpp"

#include <set>

#include "catalog/file_names.hpp"
#include "catalog/libraries.hpp"
#include "discover/additions.hpp"

namespace cudapick {
namespace {

void join_component_headers(Machine& machine, const Library& component, const Path& destination, FileTree& tree) {
  // GCC may follow a linked header to its real folder, and would take the runtime's headers that lie there.
  const bool is_copied = machine.is_file(component.include_dir / "cuda_runtime_api.h");
  for (const Path& header : machine.children(component.include_dir)) {
    if (!is_file_of(component.name, header.filename().string())) continue;
    if (is_copied && has(library_kind(component.name).headers, header.filename().string())) {
      tree.write(destination / header.filename(), machine.read(header).value_or(""));
    } else {
      tree.link(destination / header.filename(), header);
    }
  }
}

/// A library of the driver's to link against. Programs ask for its soname, and so get the machine's own.
std::string build_driver_stub(Machine& machine, const Toolchain& toolchain, const std::string& file,
                              const std::vector<Path>& headers) {
  std::string declarations;
  for (const Path& header : headers) declarations += machine.read(header).value_or("");
  // 34 is CUDA_ERROR_STUB_LIBRARY.
  std::string source = "static int stub(void) { return 34; }\n";
  for (const std::string& name : driver_functions(declarations))
    source += formatted("int {}(void) __attribute__((alias(\"stub\")));\n", name);

  const auto scratch = machine.platform().scratch_folder(machine.environment());
  machine.platform().write(*scratch / "stub.c", source);
  machine.watch(toolchain.host.cxx);
  const ProcessResult result =
      machine.run(Command{{toolchain.host.cxx.string(), "-x", "c", "stub.c", "-shared", "-fPIC", "-nostdlib", "-s",
                           formatted("-Wl,-soname,{}.1", file), "-o", file},
                          machine.environment(),
                          *scratch,
                          std::chrono::seconds(60)});
  // The trial says what is wrong with such a compiler.
  if (!result.succeeded()) machine.forget_here();
  return machine.platform().read(*scratch / file, k_text_file_limit).value_or("");
}

void add_driver_stub(Machine& machine, const Toolchain& toolchain, const Path& stub, const std::vector<Path>& headers,
                     FileTree& tree) {
  const std::string key =
      formatted("{} {} {}", toolchain.toolkit.nvcc, toolchain.host.cxx, joined(texts_of(headers), " "));
  std::string bytes = machine.remember<std::string>("driver-stub", key, [&](Machine& inner) {
    return build_driver_stub(inner, toolchain, stub.filename().string(), headers);
  });
  if (!bytes.empty()) tree.write(stub, std::move(bytes), true);
}

/// The toolkit's own, and those that its wheels lack.
void add_driver_stubs(Machine& machine, const Toolchain& toolchain, const Path& stubs, FileTree& tree) {
  const Toolkit& toolkit = toolchain.toolkit;
  if (!toolkit.stubs_dir.empty()) {
    for (const Path& file : machine.children(toolkit.stubs_dir)) tree.link(stubs / file.filename(), file);
  } else if (toolkit.layout == Layout::wheels || toolchain.is_cross()) {
    const auto header = [&](const std::string& name) { return machine.first_in(toolkit.include_dirs, name); };
    add_driver_stub(machine, toolchain, stubs / "libcuda.so",
                    mapped(Strings{"cuda.h", "cudaGL.h", "cudaEGL.h", "cudaVDPAU.h", "cudaProfiler.h"}, header), tree);
  }
  for (const Library& component : toolkit.components) {
    const LibraryKind& kind = library_kind(component.name);
    const Path stub = stubs / formatted("lib{}.so", kind.driver_library);
    if (!kind.driver_library.empty() && !tree.holds(stub))
      add_driver_stub(machine, toolchain, stub, {component.include_dir / kind.headers[0]}, tree);
  }
}

/// Wheels keep NVVM's library and header with all the others.
void add_nvvm_library(Machine& machine, const Toolkit& toolkit, FileTree& tree) {
  static const Pattern k_library(R"(libnvvm\.so[.\d]*)");
  const std::vector<Path> files = machine.children(toolkit.root / "lib", k_library);
  if (files.empty() || machine.exists(toolkit.root / "nvvm/lib64")) return;
  tree.erase("nvvm");
  for (const Path& entry : machine.children(toolkit.root / "nvvm")) {
    if (tree.names_in("nvvm" / entry.filename()).empty()) tree.link("nvvm" / entry.filename(), entry);
  }
  for (const Path& file : files) tree.link("nvvm/lib64" / file.filename(), file);
  tree.link("nvvm/lib64/libnvvm.so", files.front());
  const Path header = machine.first_in(toolkit.include_dirs, "nvvm.h");
  if (!header.empty() && !tree.holds("nvvm/include")) tree.link("nvvm/include/nvvm.h", header);
}

/// File by file, since they look for the headers three folders above their own.
void add_cccl_packages(Machine& machine, const Toolkit& toolkit, const Path& libraries, FileTree& tree) {
  if (tree.holds(libraries / "cmake")) return;
  // The wheel's folder has had both names.
  const Path packages = machine.first_in({toolkit.root / "cccl/lib", toolkit.root / "cuda_cccl/lib"}, "cmake");
  for (const Path& package : machine.children(packages)) {
    for (const Path& file : machine.children(package))
      tree.link(libraries / "cmake" / package.filename() / file.filename(), file);
  }
}

}  // namespace

void join_added_components(Machine& machine, const Toolkit& toolkit, const ViewFolders& folders, FileTree& tree) {
  for (const Library& component : added_components(toolkit)) {
    join_component_headers(machine, component, folders.headers, tree);
    if (component.file.empty()) continue;
    for (const Path& file : machine.children(component.file.parent_path())) {
      const std::string name = file.filename().string();
      if (!name.starts_with("lib") || !is_file_of(component.name, name)) continue;
      tree.link(folders.libraries / name, file);
      if (const size_t at = name.find(".so."); at != std::string::npos)
        tree.link(folders.libraries / name.substr(0, at + 3), file);
    }
  }
}

void fill_toolkit_gaps(Machine& machine, const Toolchain& toolchain, const ViewFolders& folders, FileTree& tree) {
  const Toolkit& toolkit = toolchain.toolkit;
  for (const Library& component : added_components(toolkit)) {
    for (const Path& file : machine.children(component.file.parent_path())) {
      const std::string name = file.filename().string();
      if (is_toolkit_file(name) && contains(name, ".so.") && !name.starts_with("libcuda"))
        tree.link(folders.libraries / name, file);
    }
  }
  add_driver_stubs(machine, toolchain, folders.libraries / "stubs", tree);
  if (toolkit.layout != Layout::wheels) return;
  add_nvvm_library(machine, toolkit, tree);
  add_cccl_packages(machine, toolkit, folders.libraries, tree);
}

Strings driver_functions(std::string_view header) {
  static const Pattern k_function(R"((?:CUDAAPI|#\s*define\s+cu\w+)\s+(cu[A-Z]\w*))");
  static const Pattern k_nvml_function(R"(DECLDIR[^;(]*\b(nvml[A-Z]\w*)\s*\()");
  // With a default stream for each thread, macros give some of them another ending.
  static const Pattern k_per_thread(R"(__CUDA_API_(PTDS|PTSZ)\((cu[A-Z]\w*)\))");
  std::set<std::string> names;
  for (const Strings& groups : k_function.find_all(header)) names.insert(groups[0]);
  for (const Strings& groups : k_nvml_function.find_all(header)) names.insert(groups[0]);
  for (const Strings& groups : k_per_thread.find_all(header))
    names.insert({groups[1], groups[1] + "_" + lowercase(groups[0])});
  return {names.begin(), names.end()};
}

}  // namespace cudapick
