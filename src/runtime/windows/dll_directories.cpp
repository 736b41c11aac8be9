#include "runtime/windows/dll_directories.hpp"

namespace cudapick::windows {

std::vector<VariableChange> add_dll_directories(Machine& machine, const std::vector<Path>& folders) {
  if (folders.empty()) return {};
  const std::string script =
#include "runtime/windows/add_dll_directories.py.inc"
      ;
  const Path folder = machine.data_folder() / "python" / digest(script).substr(0, 12);
  if (read_file(folder / "sitecustomize.py") != script) write_file(folder / "sitecustomize.py", script);
  machine.watch(folder / "sitecustomize.py");
  Strings import_path = split(machine.variable("PYTHONPATH"), ";");
  std::erase(import_path, folder.string());
  import_path.insert(import_path.begin(), folder.string());
  return {{"CUDAPICK_DLL_FOLDERS", joined(texts_of(folders), ";"), ';'}, {"PYTHONPATH", joined(import_path, ";"), ';'}};
}

}  // namespace cudapick::windows
