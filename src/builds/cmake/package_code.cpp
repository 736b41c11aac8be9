#include "builds/cmake/package_code.hpp"

#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "discover/library_files.hpp"
#include "handover/build_files.hpp"
#include "handover/view.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

std::string set(const std::string& name, const std::string& value) {
  return formatted("set({} {})\n", cmake_quoted(name), cmake_quoted(value));
}

std::string target_code(Machine& machine, const std::string& target, const Library& library, const Toolchain& toolchain,
                        bool carry_flags) {
  const Handover& handover = toolchain.handover;
  // The view holds only what was proved; the library's own folders may hold another toolkit's files too.
  const auto as_handed_over = [&](const Path& in_view, const Path& own) -> Path {
    const bool is_there = !handover.view.empty() && file_status(handover.view / in_view).type != FileType::missing;
    return is_there ? handover.view / in_view : own;
  };
  const Path header = library_kind(library.name).headers[0];
  Strings headers = {(handover.root / "include").generic_string()};
  if (file_status(handover.root / "include" / header).type == FileType::missing)
    headers.push_back(library.include_dir.generic_string());
  // NVSHMEM's headers include CCCL's, which only nvcc finds by itself.
  if (const Path cccl = handover.root / "include/cccl"; machine.is_folder(cccl))
    headers.push_back(cccl.generic_string());

  Strings compile_options;
  Strings link_options;
  Strings links;
  // nvcc's own -I comes before -isystem, and the toolkit may hold another copy.
  if (const Path first = as_handed_over(k_view_first_headers, {}); !first.empty())
    compile_options.push_back(formatted("$<$<COMPILE_LANGUAGE:CUDA>:-I{}>", first.generic_string()));
  if (carry_flags) {
    append(compile_options, handover.compile_flags);
    if (!handover.link_flags.empty())
      link_options.push_back(formatted("$<HOST_LINK:SHELL:{}>", sh_command(handover.link_flags)));
  }
  if (library.is_static) links = {(handover.root / "lib64/libcudart_static.a").generic_string(), "dl", "rt", "pthread"};
  for (const Path& file : companion_files(machine, library))
    links.push_back(as_handed_over("lib" / file.filename(), file).generic_string());
  // Named by its path, the stub's folder would get onto the run path.
  if (const std::string& driver = library_kind(library.name).driver_library; !driver.empty()) {
    if (const Path stubs = as_handed_over("lib/stubs", toolchain.toolkit.stubs_dir); !stubs.empty())
      link_options.push_back("-L" + stubs.generic_string());
    links.push_back(driver);
  }

  std::string code = formatted("if(NOT TARGET {0})\n  add_library({0} {1} IMPORTED)\n", target,
                               library.file.empty() ? "INTERFACE" : "UNKNOWN");
  const auto add_property = [&](const char* name, const Strings& values) {
    if (!values.empty())
      code += formatted("  set_property(TARGET {} PROPERTY {} {})\n", target, name, cmake_quoted(joined(values, ";")));
  };
  if (!library.file.empty())
    add_property("IMPORTED_LOCATION", {as_handed_over("lib" / library.file.filename(), library.file).generic_string()});
  add_property("INTERFACE_INCLUDE_DIRECTORIES", headers);
  add_property("INTERFACE_COMPILE_OPTIONS", compile_options);
  add_property("INTERFACE_LINK_OPTIONS", link_options);
  add_property("INTERFACE_LINK_LIBRARIES", links);
  code += "endif()\n";
  if (!library_kind(library.name).is_separate) return code;
  return code + formatted("set({}{} {} CACHE INTERNAL \"\")\n", k_kept_prefix, library.name,
                          cmake_quoted(library.prefix.generic_string()));
}

}  // namespace

std::string result_code(const Toolchain& toolchain, const Strings& components) {
  std::string code = set("CudaPick_SUMMARY", found_line(toolchain)) +
                     set("CudaPick_TOOLKIT_VERSION", toolchain.toolkit.version.text()) +
                     set("CudaPick_TOOLKIT_ROOT", toolchain.handover.root.generic_string()) +
                     set("CudaPick_HOST_COMPILER", toolchain.host.cxx.generic_string());
  for (const std::string& component : components) code += set(formatted("CudaPick_{}_FOUND", component), "TRUE");
  for (const Library& library : toolchain.libraries) {
    const std::string stem = "CudaPick_" + library.name;
    code += set(stem + "_FOUND", "TRUE") + set(stem + "_VERSION", library.version.text()) +
            set(stem + "_INCLUDE_DIR", library.include_dir.generic_string()) +
            set(stem + "_LIBRARY", library.file.generic_string());
  }
  return code;
}

std::string library_targets_code(Machine& machine, const Toolchain& toolchain, bool carry_flags) {
  std::string code;
  for (const Library& library : toolchain.libraries)
    code += target_code(machine, "CudaPick::" + library.name, library, toolchain, carry_flags);
  return code;
}

std::string choice_code(const Handover& handover, const CMakeValues& own) {
  std::string code;
  for (const auto& [name, type, value] : handover.cmake_variables) {
    const std::string asked = value_of(own, name);
    // `nvcc;-flag` keeps its flags.
    const bool has_flags = name == "CMAKE_CUDA_COMPILER" && contains(asked, ";");
    code += formatted(
        "unset({0})\nset({0} {1} CACHE {2} \"Set by CudaPick\" FORCE)\n"
        "set({3}{0} {1} CACHE INTERNAL \"\")\nset({4}{0} {5} CACHE INTERNAL \"\")\n",
        name, cmake_quoted(has_flags ? value + asked.substr(asked.find(';')) : value), type, k_given_prefix,
        k_asked_prefix, cmake_quoted(asked));
  }
  Handover rest = handover;
  rest.cmake_variables.clear();
  return code + cmake_script(rest);
}

std::string agreement_code(const Toolchain& toolchain) {
  std::string code;
  for (const auto& [name, type, value] : toolchain.handover.cmake_variables) {
    if (!name.starts_with("CUDA")) continue;
    code += formatted("set({} {} CACHE {} \"Chosen by cudapick\")\n", name, cmake_quoted(value), type);
  }
  return code;
}

std::string environment_code(const std::vector<VariableChange>& changes) {
  std::string code;
  for (const VariableChange& change : changes) {
    code += change.value ? formatted("set(ENV{{{}}} {})\n", change.name, cmake_quoted(*change.value))
                         : formatted("unset(ENV{{{}}})\n", change.name);
  }
  return code;
}

std::string nccl_code(Machine& machine, const Toolchain& toolchain) {
  const Library& nccl = *std::ranges::find(toolchain.libraries, "nccl", &Library::name);
  return set("_cudapick_nccl_headers", nccl.include_dir.generic_string()) +
         set("_cudapick_nccl_library", nccl.file.generic_string()) +
         set("_cudapick_nccl_is_static", nccl.is_static ? "TRUE" : "FALSE") + set("NCCL_VERSION", nccl.version.text()) +
         target_code(machine, "nccl", nccl, toolchain, true);
}

}  // namespace cudapick
