#include "handover/windows/import_libraries.hpp"

#include "catalog/file_names.hpp"
#include "discover/windows/layout.hpp"
#include "os/folders.hpp"

namespace cudapick::windows {
namespace {

std::string import_library_of(Machine& machine, const Path& lib_program, const Path& dll) {
  for (const Path& file : {lib_program, dll}) machine.watch(file);
  std::string definition = formatted("LIBRARY \"{}\"\r\nEXPORTS\r\n", dll.filename());
  visit_elf_symbols(dll, [&](const ElfSymbol& symbol) {
    if (symbol.is_defined) definition += formatted("{}\r\n", symbol.name);
  });
  const ScratchFolder scratch(machine.environment());
  write_file(scratch.path() / "exports.def", definition);
  Command command = probe_command(
      {lib_program.string(), "/nologo", "/machine:x64", "/def:exports.def", "/out:exports.lib"}, machine.environment());
  command.folder = scratch.path();
  if (machine.run(command).succeeded()) return read_file(scratch.path() / "exports.lib").value_or("");
  machine.forget();
  return "";
}

}  // namespace

bool lacks_import_library(const Library& library) { return !link_name_of_dll(library.file).empty(); }

ImportLibraries make_import_libraries(Machine& machine, const Compiler& host, const Library& library) {
  return machine.remember<ImportLibraries>("import-libraries", library.file.string(), [&](Machine& inner) {
    ImportLibraries made;
    for (const Path& dll : inner.children(library.file.parent_path())) {
      const std::string name = link_name_of_dll(dll) + ".lib";
      if (!is_file_of(library.name, name)) continue;
      if (auto bytes = import_library_of(inner, host.cxx.parent_path() / "lib.exe", dll); !bytes.empty())
        made[name] = std::move(bytes);
    }
    return made;
  });
}

}  // namespace cudapick::windows
