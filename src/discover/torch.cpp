#include "discover/torch.hpp"

#include "catalog/libraries.hpp"
#include "discover/candidates.hpp"
#include "machine/typed_path.hpp"

namespace cudapick {
namespace {

// Prints torch's file, then the folders in which one could appear. The current folder's modules stay out of reach.
constexpr const char* k_locate_torch =
    "import sys; sys.path[:] = filter(None, sys.path); import importlib.util, os, site; "
    "spec = importlib.util.find_spec('torch'); "
    "lines = [spec and spec.origin or '-', site.getusersitepackages(), *sys.path]; "
    "sys.stdout.buffer.write(os.fsencode(chr(10).join(lines)))";

std::vector<Path> interpreters(Machine& machine, const Needs& needs) {
  std::vector<Path> found;
  const auto add_from = [&](const Path& folder) {
    for (const char* name : {"python3", "python", "python.exe"}) {
      if (machine.is_program(folder / name)) return add_once(found, folder / name);
    }
  };
  if (const auto& named = needs.python) {
    // It may be that environment's pip, and `pip3.12` goes with `python3.12`.
    const Path program = named->value;
    const Path python = program.parent_path() / replaced(program.filename().string(), "pip", "python");
    machine.is_program(python) ? found.push_back(python) : add_from(program.parent_path());
    if (!found.empty()) return found;
  }
  const auto add_environment = [&](const Path& prefix) {
    for (const char* folder : {"bin", "Scripts", ""}) add_from(prefix / folder);
  };
  for (const Path& prefix : typed_paths(machine, machine.variable("VIRTUAL_ENV"))) add_environment(prefix);
  for (const char* name : {"python", "python3"}) {
    const Path program = machine.find_program(name);
    if (!program.empty() && is_trusted(machine, program, {Rank::search_path, 0, "PATH"})) add_once(found, program);
  }
  for (const Path& prefix : typed_paths(machine, machine.variable("CONDA_PREFIX"))) add_environment(prefix);
  const Path own_prefix = machine.program().parent_path().parent_path();
  if (machine.is_file(own_prefix / "pyvenv.cfg")) add_environment(own_prefix);
  return found;
}

/// Only Python can follow its .pth files and editable installs.
Path torch_folder(Machine& machine, const Path& python, const Strings& options) {
  Strings command = {python.string()};
  append(command, options);
  append(command, {"-c", k_locate_torch});
  for (const char* name : {"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "HOME"})
    machine.variable(name);
  machine.watch(python);
  machine.watch(python.parent_path().parent_path() / "pyvenv.cfg");
  // A script, such as pyenv's shim, may lead to another Python tomorrow.
  const ProcessResult result = machine.read(python, 2) == "#!" ? machine.ask(command) : machine.run(command);
  const Strings lines = result.succeeded() ? lines_of(result.output) : Strings();
  for (const std::string& line : lines) machine.watch(line);
  return lines.empty() ? Path() : Path(lines[0]).parent_path();
}

std::optional<Torch> examine_torch(Machine& machine, const Path& folder) {
  static const Pattern k_version(R"((?m)^__version__[^=\n]*=\s*['"]([\w.+-]+))");
  static const Pattern k_cuda(R"((?m)^cuda\b[^=\n]*=\s*['"](\d+\.\d+))");
  const auto text = folder.empty() ? std::nullopt : machine.read(folder / "version.py", 1 << 16);
  if (!text) return std::nullopt;
  Torch torch{folder, k_version.first_group(*text), Version::parse(k_cuda.first_group(*text)).value_or(Version{})};
  const Path packages = folder.parent_path();
  const Path prefix = packages.parent_path().parent_path().parent_path();
  for (const LibraryKind& kind : library_kinds()) {
    if (!kind.is_separate) continue;
    std::vector<Path> places = {packages / "nvidia" / kind.name,
                                packages / "nvidia" / formatted("cu{}", torch.cuda.major())};
    if (machine.is_folder(prefix / "conda-meta")) places.push_back(prefix);
    for (const Path& place : places) {
      if (machine.is_file(place / "include" / kind.headers[0])) torch.libraries.emplace(kind.name, place);
    }
  }
  return torch;
}

}  // namespace

std::optional<Torch> find_torch(Machine& machine, const Needs& needs) {
  for (const Path& python : interpreters(machine, needs)) {
    if (auto torch = examine_torch(machine, torch_folder(machine, python, {}))) return torch;
    // pip's isolated builds hide the environment's packages through PYTHONPATH.
    if (!machine.is_set("PYTHONPATH")) continue;
    if (auto torch = examine_torch(machine, torch_folder(machine, python, {"-E"}))) return torch;
  }
  return std::nullopt;
}

}  // namespace cudapick
