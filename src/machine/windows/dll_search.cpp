#include "machine/windows/dll_search.hpp"

#include "os/system.hpp"

namespace cudapick::windows {
namespace {

constexpr size_t k_largest_module = 256 << 10;

/// The folder that a package is imported from, such as site-packages; empty for a file outside any.
Path import_folder_of(Machine& machine, const Path& binary) {
  Path above_packages;
  for (Path folder = binary.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (lowercase(folder.filename().string()) == "site-packages") return folder;
    if (above_packages.empty() && machine.is_file(folder / "__init__.py") &&
        !machine.is_file(folder.parent_path() / "__init__.py"))
      above_packages = folder.parent_path();
  }
  return above_packages;
}

/// The text of those of a package's modules that call it, in the folders from its top down to `folder`.
std::string modules_that_add_folders(Machine& machine, const Path& top, const Path& folder) {
  static const Pattern k_module(R"(.*\.py)");
  const auto found =
      machine.remember<Environment>("dll-modules", top.string() + "\n" + folder.string(), [&](Machine& inner) {
        Environment texts;
        std::vector<Path> modules = inner.children(top, k_module);
        for (Path below = folder; lies_under(below, top); below = below.parent_path())
          add_once(modules, below / "__init__.py");
        for (const Path& module : modules) {
          std::string text = inner.read(module, k_largest_module).value_or("");
          if (contains(text, "add_dll_directory") || contains(text, "AddDllDirectory"))
            texts[module.string()] = std::move(text);
        }
        return texts;
      });
  return joined(mapped(found, [](const auto& module) { return module.second; }), "\n");
}

}  // namespace

Path system_folder(Machine& machine, const std::string& variable, const char* usual_name) {
  if (const Path named = cleaned(machine.variable(variable)); named.is_absolute()) return tidy_path(named);
  const std::string drive = machine.variable("SYSTEMDRIVE");
  return Path((drive.empty() ? "C:" : drive) + "\\") / usual_name;
}

std::vector<Path> system_dll_folders(Machine& machine) {
  const Path system = system_folder(machine, "SYSTEMROOT", "Windows");
  return {system / "System32", system};
}

std::vector<Path> program_dll_folders(Machine& machine, const Path& program) {
  static const Pattern k_home(R"((?m)^home *= *([^\r\n]+))");
  const Path own = program.parent_path();
  const bool is_python = lowercase(program.filename().string()).starts_with("python");
  const Path home = is_python ? k_home.first_group(machine.read(own.parent_path() / "pyvenv.cfg").value_or("")) : "";
  const Path folder = home.is_absolute() ? home : own;
  // conda's Python adds this one as it starts.
  if (is_python && machine.is_folder(folder / "conda-meta")) return {folder, folder / "Library\\bin"};
  return {folder};
}

std::vector<Path> folders_added_by_package(Machine& machine, const Path& binary) {
  static const Pattern k_variable(R"re(['"](PATH|CUDA_(?:PATH|HOME)\w*|CUDNN_\w+)['"])re");
  const Path packages = binary.empty() ? Path() : import_folder_of(machine, binary);
  if (packages.empty()) return {};
  // Binaries may lie apart from their package, as in `cupy_backends`, `numpy.libs` and `_name.pyd`.
  const std::string first_step = binary.lexically_relative(packages).begin()->string();
  const Strings words = split(first_step, "._");
  Strings names = {first_step};
  if (!words.empty()) add_once(names, words[0]);

  std::vector<Path> folders;
  for (const std::string& name : names) {
    const Path top = packages / name;
    const std::string source = modules_that_add_folders(machine, top, binary.parent_path());
    if (source.empty()) continue;
    append(folders, {top, packages / (name + ".libs"), top / "lib", top / "libs", top / ".libs", top / "bin"});
    for (const Strings& variable : k_variable.find_all(source)) {
      for (const Path& path : machine.path_list(variable[0]))
        append(folders, variable[0] == "PATH" ? std::vector{path} : std::vector{path / "bin", path / "bin\\x64"});
    }
    if (!contains(source, "\"nvidia") && !contains(source, "'nvidia")) continue;
    for (const Path& wheel : machine.children(packages / "nvidia"))
      append(folders, {wheel / "bin", wheel / "bin\\x86_64"});
  }
  return filtered(folders, [&](const Path& folder) { return machine.is_folder(folder); });
}

std::vector<Path> dll_search_order(Machine& machine, const Path& file, const PaperProcess& process,
                                   const LoaderModel& loader) {
  std::vector<Path> folders = process.run_path;
  if (!file.empty()) folders.insert(folders.begin(), file.parent_path());
  const bool is_extension = lowercase(file.extension().string()) == ".pyd";
  if (is_extension) append(folders, loader.python_folders());
  append(folders, system_dll_folders(machine));
  if (!is_extension) append(folders, loader.library_path());
  return folders;
}

bool is_redistributable(std::string_view dll) {
  static const Pattern k_name(R"((?i)(msvcp|vcruntime|vcomp|concrt)140(_\w+)?\.dll)");
  return k_name.matches(dll);
}

}  // namespace cudapick::windows
