#include "audit/windows/missing_dll.hpp"

#include "catalog/runtime_libraries.hpp"
#include "machine/windows/dll_search.hpp"

namespace cudapick::windows {

std::string remedy_for_missing_dll(AuditContext& context, const std::string& name) {
  if (is_redistributable(name)) return k_install_redistributable;
  std::vector<Path> folders;
  for (const Toolkit& toolkit : context.installed.toolkits) append(folders, toolkit.tool_dirs);
  for (const Library& library : context.installed.libraries) folders.push_back(library.dll.parent_path());
  std::erase(folders, Path());
  if (const Path copy = context.machine.first_in(folders, name); !copy.empty())
    return formatted("it is in {}; start the program with `cudapick start -- COMMAND`", copy.parent_path());

  const auto parsed = parse_library_name(name);
  if (!parsed) return "put it beside the program, or its folder on PATH";
  if (parsed->cuda_major() == 0) return formatted("install NVIDIA's {} {}", parsed->library->stem, parsed->version);
  const std::string wheel = wheel_requirement(*parsed, parsed->cuda_major());
  return formatted("install CUDA {}{}", parsed->cuda_major(), wheel.empty() ? "" : ", or the wheel " + wheel);
}

}  // namespace cudapick::windows
