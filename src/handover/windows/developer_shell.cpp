#include "handover/windows/developer_shell.hpp"

#include <array>

#include "discover/windows/msvc.hpp"
#include "discover/windows/places.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"
#include "os/windows/paths.hpp"

namespace cudapick::windows {
namespace {

constexpr std::string_view k_report_start = "\ncudapick-variables\n";
/// Stands, in a list that vcvarsall has added to, where the shell's own entries go.
constexpr char k_own_entries = '|';
const Strings k_lists = {"PATH", "INCLUDE", "EXTERNAL_INCLUDE", "LIB", "LIBPATH"};

/// vcvarsall sets these too. No compiler reads them, and they would change what vcpkg and MSBuild do.
const Strings k_other_tools_variables = {"VCPKG_ROOT", "PLATFORM"};

// The paths come in variables, since cmd would read them from a file in the console's code page.
constexpr std::string_view k_script =
    "@pushd \"%CUDAPICK_FOLDER%\"\r\n"
    "@call .\\vcvarsall.bat %CUDAPICK_ARCH% -vcvars_ver=%CUDAPICK_TOOLSET%\r\n"
    "@\"%CUDAPICK_PROGRAM%\" __variables\r\n";

/// Nothing of the user's, so that the result holds for any shell and no earlier vcvarsall shows through.
Environment bare_environment(Machine& machine) {
  static const Pattern k_system(
      R"(SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|OS|PATHEXT|TE?MP|(COMMON)?PROGRAM(FILES.*|W6432)|PROGRAMDATA|)"
      R"(ALLUSERSPROFILE|USER(PROFILE|NAME)|(LOCAL)?APPDATA|PROCESSOR_\w+|CUDAPICK_TIME_LIMIT)");
  Environment environment = machine.environment();
  std::erase_if(environment, [](const auto& variable) { return !k_system.matches(variable.first); });
  const Path system = system_folder(machine, "SYSTEMROOT", "Windows");
  environment["PATH"] = formatted(R"({0}\System32;{0};{0}\System32\Wbem;{0}\System32\WindowsPowerShell\v1.0)", system);
  environment["VSCMD_SKIP_SENDTELEMETRY"] = "1";
  return environment;
}

Environment additions(const Environment& before, std::string_view report) {
  Environment added;
  for (const std::string& entry : split(report, {"\0", 1})) {
    const size_t equals = entry.find('=', 1);
    const std::string name = entry.substr(0, equals);
    std::string value = entry.substr(equals + 1);
    const bool is_incidental = name.starts_with("CUDAPICK_") || name.starts_with("__VSCMD_PREINIT") ||
                               name.starts_with("=") || name == "PROMPT" || name == "CD";
    if (equals == std::string::npos || is_incidental || value == value_of(before, name)) continue;
    if (has(k_lists, name)) {
      const Strings old = split(value_of(before, name), ";");
      std::array<Strings, 2> sides;
      size_t side = 0;
      for (const std::string& folder : split(value, ";")) {
        if (has(old, folder)) {
          side = 1;
        } else {
          sides.at(side).push_back(folder);
        }
      }
      value = joined(sides[0], ";") + k_own_entries + joined(sides[1], ";");
    }
    added[name] = value;
  }
  return added;
}

bool is_shell_of(Machine& machine, const Compiler& host, const Path& tools, const std::string& target) {
  return tools.is_absolute() && target == "x64" && machine.same_file(tools, toolset_folder(host));
}

/// Two toolsets must not share a shell.
void leave_developer_shell(Machine& machine, VariableEdits& edits) {
  if (machine.is_set("VSCMD_VER")) edits.set_if_present("PLATFORM", "x64");
  for (const char* root_variable : {"VSINSTALLDIR", "WINDOWSSDKDIR"}) {
    const Path root = machine.variable(root_variable);
    if (!root.is_absolute() || !machine.is_set("VSCMD_VER")) continue;
    for (const std::string& name : k_lists)
      drop_entries(edits, name, [&](const Path& folder) { return lies_within(folder, root); });
  }
}

}  // namespace

Environment toolset_variables(Machine& machine, const Compiler& host, std::string* failure) {
  return machine.remember<Environment>("vcvars", host.cxx.string(), [&](Machine& inner) {
    const Path folder = host.studio.root / R"(VC\Auxiliary\Build)";
    const Path kits = system_folder(inner, "PROGRAMFILES(X86)", "Program Files (x86)") / "Windows Kits/10/Include";
    for (const Path& path : {folder / "vcvarsall.bat", host.cxx, kits}) inner.watch(path);
    const ScratchFolder scratch(inner.environment());
    write_file(scratch.path() / "capture.cmd", k_script);
    Environment before = bare_environment(inner);
    const bool is_32_bit = host.cxx.parent_path().parent_path().filename() == "Hostx86";
    before.insert({{"CUDAPICK_FOLDER", folder.string()},
                   {"CUDAPICK_ARCH", is_32_bit ? "x86_x64" : "x64"},
                   {"CUDAPICK_TOOLSET", host.version.text()},
                   {"CUDAPICK_PROGRAM", inner.program().string()}});
    Command command = probe_command({(scratch.path() / "capture.cmd").string()}, before);
    command.environment = before;
    // It starts dozens of programs, each of which a virus scanner looks at.
    command.time_limit *= 12;
    const ProcessResult result = inner.run(command);

    const size_t start = result.output.rfind(k_report_start);
    Environment added;
    if (start != std::string::npos) added = additions(before, result.output.substr(start + k_report_start.size()));
    // Its exit status does not show every failure.
    if (is_shell_of(inner, host, value_of(added, "VCTOOLSINSTALLDIR"), value_of(added, "VSCMD_ARG_TGT_ARCH"))) {
      for (const std::string& include : split(value_of(added, "INCLUDE"), std::string{';', k_own_entries}))
        inner.exists(include);
      return added;
    }
    static const Pattern k_error(R"((?im)^(.*error.*)$)");
    const std::string line = k_error.first_group(result.output.substr(0, start));
    if (failure != nullptr) *failure = line.empty() ? "it did not select this toolset" : line.substr(0, 200);
    inner.forget_here();
    return Environment();
  });
}

bool enter_developer_shell(Machine& machine, const Compiler& host, VariableEdits& edits) {
  // The user's own may have been given another SDK.
  if (is_shell_of(machine, host, machine.variable("VCTOOLSINSTALLDIR"), machine.variable("VSCMD_ARG_TGT_ARCH")) &&
      machine.same_file(machine.find_program("cl"), host.cxx)) {
    return false;
  }
  leave_developer_shell(machine, edits);
  for (const auto& [name, value] : toolset_variables(machine, host)) {
    if (has(k_other_tools_variables, name)) continue;
    const Strings sides = split_exactly(value, k_own_entries);
    if (!has(k_lists, name) || sides.size() != 2) {
      edits.set(name, value);
      continue;
    }
    edits.prepend(name, sides[0], ';');
    // Visual Studio's own CMake and Ninja come last, and must not hide the user's.
    append_entries(edits, name, split(sides[1], ";"));
  }
  return true;
}

std::string variables_report(const Environment& environment) {
  return std::string(k_report_start) + joined(environment_block(environment), {"\0", 1});
}

void append_entries(VariableEdits& edits, const std::string& name, const Strings& more) {
  Strings entries = edits.current(name).empty() ? Strings() : split_exactly(edits.current(name), ';');
  for (const std::string& entry : more) add_once(entries, entry);
  edits.apply({name, joined(entries, ";"), ';'});
}

bool drop_entries(VariableEdits& edits, const std::string& name, const std::function<bool(const Path&)>& is_unwanted) {
  Strings entries = split_exactly(edits.current(name), ';');
  const auto is_dropped = [&](const std::string& entry) {
    const Path folder = cleaned(entry);
    return folder.is_absolute() && is_unwanted(tidy_path(folder));
  };
  if (std::erase_if(entries, is_dropped) == 0) return false;
  edits.apply({name, entries.empty() ? std::nullopt : std::optional(joined(entries, ";")), ';'});
  return true;
}

}  // namespace cudapick::windows
