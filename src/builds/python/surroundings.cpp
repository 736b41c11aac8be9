#include "builds/python/surroundings.hpp"

#include "discover/locked_framework.hpp"
#include "os/programs.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

constexpr size_t k_python_settings_limit = 1 << 20;

/// The folder and those above it.
std::vector<Path> folders_upwards(Path folder) {
  std::vector<Path> folders;
  for (; !folder.empty() && !has(folders, folder); folder = folder.parent_path()) folders.push_back(folder);
  return folders;
}

/// A member of a workspace shares the lock file and the environment of its root.
Path uv_workspace_folder(Machine& machine, const Path& project) {
  for (const Path& folder : folders_upwards(project)) {
    if (!machine.is_file(folder / "uv.lock")) continue;
    const std::string text = machine.read(folder / "pyproject.toml", k_python_settings_limit).value_or("");
    if (folder == project || contains(text, "tool.uv.workspace")) return folder;
  }
  return project;
}

std::string option_or_variable(Machine& machine, const PythonCommand& command, const char* option, const char* name) {
  return command.has(option) ? command.value(option) : machine.variable(name);
}

/// uv passes over conda's base environment, which many shells activate by themselves.
bool has_active_environment_for_uv(Machine& machine) {
  return !machine.variable("VIRTUAL_ENV").empty() ||
         (!machine.variable("CONDA_PREFIX").empty() && machine.variable("CONDA_DEFAULT_ENV") != "base");
}

/// Empty where it is the active one.
Path environment_of_uv_pip(Machine& machine, const PythonCommand& command) {
  const Path folder = working_folder(machine, command);
  // It may also be a version, which uv first asks of the environment that it would take anyway.
  const std::string named = option_or_variable(machine, command, "python", "UV_PYTHON");
  if (!named.empty() && machine.exists(folder / named)) return tidy_path(folder / named);
  if (command.has("system") || means_yes(machine.variable("UV_SYSTEM_PYTHON"))) {
    for (const Path& program : machine.programs("python3")) {
      if (!machine.is_file(program.parent_path().parent_path() / "pyvenv.cfg")) return program;
    }
  }
  return has_active_environment_for_uv(machine) ? Path() : nearest_venv(machine, folder);
}

void add_uv_settings(Machine& machine, const PythonCommand& command,
                     const std::function<void(const char*, const std::string&)>& add) {
  const Path project = command.uses_lock() && !command.has("no-project") ? uv_project_folder(machine, command) : Path();
  if (project.empty()) return add("python", environment_of_uv_pip(machine, command).string());
  const Path root = uv_workspace_folder(machine, project);
  const std::string own = machine.variable("UV_PROJECT_ENVIRONMENT");
  if (!command.has("active") || machine.variable("VIRTUAL_ENV").empty())
    add("python", tidy_path(root / (own.empty() ? ".venv" : own)).string());
  if (command.has("no-sync") || means_yes(machine.variable("UV_NO_SYNC")) || !machine.is_file(root / "uv.lock")) return;
  add(k_python_lock_key, (root / "uv.lock").string());
  for (const char* option : {"extra", "group", "only-group"}) {
    for (const std::string& name : split(joined(command.values(option), ","), ","))
      add(k_python_extra_key, normal_package_name(name));
  }
}

Path configuration_home(Machine& machine) {
  const Path named = machine.variable(k_on_windows ? "APPDATA" : "XDG_CONFIG_HOME");
  return named.is_absolute() ? named : machine.home() / ".config";
}

}  // namespace

Path working_folder(Machine& machine, const PythonCommand& command) {
  Path here = machine.real(".");
  if (command.tool != PythonTool::uv) return here;
  return tidy_path(here / option_or_variable(machine, command, "directory", "UV_WORKING_DIR"));
}

Path uv_project_folder(Machine& machine, const PythonCommand& command) {
  const Path start = working_folder(machine, command) / option_or_variable(machine, command, "project", "UV_PROJECT");
  return machine.first_in(folders_upwards(tidy_path(start)), "pyproject.toml").parent_path();
}

std::vector<Setting> settings_of_python_command(Machine& machine, const PythonCommand& command) {
  std::vector<Setting> settings;
  const auto add = [&](const char* key, const std::string& value) {
    if (!value.empty()) settings.push_back({key, value, {Rank::command, 0, "the command"}});
  };
  if (command.tool == PythonTool::uv) {
    add_uv_settings(machine, command, add);
  } else if (command.tool == PythonTool::pip && command.has("python")) {
    add("python", tidy_path(command.value("python")).string());
  } else if (command.tool != PythonTool::none) {
    const Path program = program_for_command(command.program, machine.variable("PATH"));
    if (machine.is_program(program)) add("python", tidy_path(program).string());
  }
  return settings;
}

PythonProject uv_settings(Machine& machine, const PythonCommand& command) {
  std::vector<Path> files;
  for (const Path& folder : folders_upwards(working_folder(machine, command) / command.value("project")))
    append(files, {folder / "uv.toml", folder / "pyproject.toml"});
  append(files, {configuration_home(machine) / "uv/uv.toml", "/etc/uv/uv.toml"});
  if (command.has("no-config") || means_yes(machine.variable("UV_NO_CONFIG"))) files.clear();
  if (const Path named = option_or_variable(machine, command, "config-file", "UV_CONFIG_FILE"); !named.empty())
    files = {working_folder(machine, command) / named};

  PythonProject all;
  for (const Path& file : files) {
    const std::string text = machine.read(file, k_python_settings_limit).value_or("");
    const bool is_shared = file.filename() == "pyproject.toml";
    if (text.empty() || (is_shared && !contains(text, "uv"))) continue;
    const PythonProject one = is_shared ? parse_pyproject(text) : parse_uv_settings(text);
    if (all.cache_dir.empty() && !one.cache_dir.empty()) all.cache_dir = (file.parent_path() / one.cache_dir).string();
    all.has_no_cache = all.has_no_cache || one.has_no_cache;
    all.has_no_isolation = all.has_no_isolation || one.has_no_isolation;
    append(all.builds_with_own_torch, one.builds_with_own_torch);
  }
  return all;
}

std::optional<std::string> pip_setting(Machine& machine, const std::optional<PythonEnvironment>& python,
                                       const std::string& option) {
  const std::string variable = machine.variable("PIP_" + uppercase(replaced(option, "-", "_")));
  if (!variable.empty()) return variable;
  const Path named = machine.variable("PIP_CONFIG_FILE");
  if (named == "/dev/null") return std::nullopt;
  const char* name = k_on_windows ? "pip.ini" : "pip.conf";
  for (const Path& file : {named, python ? python->folder / name : Path(), configuration_home(machine) / "pip" / name,
                           machine.home() / ".pip" / name, Path("/etc") / name, Path("/etc/xdg/pip") / name}) {
    const std::string text = file.empty() ? "" : machine.read(file, k_python_settings_limit).value_or("");
    if (!contains(replaced(lowercase(text), "_", "-"), option)) continue;
    const Pattern line(formatted(R"((?mi)^{}[ \t]*[=:](.*))", replaced(option, "-", "[-_]")));
    if (const auto found = line.find(text)) return cleaned(found->front());
  }
  return std::nullopt;
}

bool means_yes(const std::string& value) {
  return has(Strings{"1", "true", "yes", "on", "y", "t"}, lowercase(cleaned(value)));
}

}  // namespace cudapick
