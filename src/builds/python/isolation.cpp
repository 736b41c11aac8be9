#include "builds/python/isolation.hpp"

#include "catalog/codes.hpp"
#include "discover/locked_framework.hpp"

namespace cudapick {
namespace {

class IsolationForecast {
 public:
  IsolationForecast(Machine& machine, const Needs& needs, const PythonCommand& command, const Framework& torch)
      : m_machine(machine),
        m_needs(needs),
        m_command(command),
        m_torch(torch),
        m_uv(command.tool == PythonTool::uv ? uv_settings(machine, command) : PythonProject{}) {
    for (const std::string& name : command.values("no-build-isolation-package"))
      m_uv.builds_with_own_torch.push_back(normal_package_name(name));
  }

  std::vector<Finding> run() {
    if (m_command.job == PythonJob::other || !is_isolated(m_machine, m_command, m_torch.python)) return {};
    Strings sources = m_command.operands;
    append(sources, m_command.values("editable"));
    if (m_command.uses_lock()) sources.push_back(uv_project_folder(m_machine, m_command).string());
    if (sources.empty() && m_command.job == PythonJob::build) sources.emplace_back(".");
    Strings unseen = locked_sources();
    for (const std::string& source : sources) {
      if (source.empty() || source.ends_with(".whl")) continue;
      const Path folder = tidy_path(working_folder(m_machine, m_command) / source.substr(0, source.find('[')));
      if (m_machine.is_file(folder / "pyproject.toml") || m_machine.is_file(folder / "setup.py")) {
        examine_project(folder);
      } else {
        add_once(unseen, required_package(source).empty() ? source : required_package(source));
      }
    }
    append(unseen, m_command.values("requirement"));
    std::erase_if(unseen, [&](const std::string& name) { return has(m_uv.builds_with_own_torch, name); });
    if (m_needs.framework && !unseen.empty()) {
      m_findings.push_back({code::build_isolated, Severity::note,
                            formatted("if {} must be built, that happens in isolation, apart from {}",
                                      listed(unseen, "or"), described(m_torch)),
                            isolation_remedy(m_command, unseen)});
    }
    return m_findings;
  }

 private:
  [[nodiscard]] Strings locked_sources() const {
    const Setting* lock = m_needs.request.strongest(k_python_lock_key);
    if (lock == nullptr || !m_needs.framework) return {};
    Strings names;
    const auto installed =
        m_torch.python ? installed_packages(m_machine, *m_torch.python) : std::vector<PythonPackage>();
    for (const LockedPackage& package : parse_uv_lock(m_machine.read(lock->value).value_or(""))) {
      const auto is_it = [&](const PythonPackage& one) {
        return one.name == package.name && one.version == package.version;
      };
      if (!package.has_wheels && !package.is_local && std::ranges::none_of(installed, is_it))
        add_once(names, package.name);
    }
    return names;
  }

  [[nodiscard]] bool names_this_torch(const std::string& requirement) const {
    static const Pattern k_exact(R"(^[^;]*?==\s*([\w.+]+)\s*(?:$|;))");
    const std::string version = k_exact.first_group(requirement);
    return !version.empty() && (m_torch.version + "+").starts_with(version + "+");
  }

  void examine_project(const Path& folder) {
    static const Pattern k_imports_torch(R"((?m)^(import|from) torch\b)");
    const PythonProject project = parse_pyproject(m_machine.read(folder / "pyproject.toml", 1 << 20).value_or(""));
    const std::string name = project.name.empty() ? folder.filename().string() : project.name;
    if (has(m_uv.builds_with_own_torch, name)) return;
    const auto wanted = std::ranges::find(project.build_requirements, "torch", required_package);
    std::string fate;
    if (wanted != project.build_requirements.end()) {
      if (names_this_torch(*wanted)) return;
      fate = formatted("against the newest torch that meets `{}`, not against", *wanted);
    } else if (k_imports_torch.found_in(m_machine.read(folder / "setup.py", 1 << 20).value_or(""))) {
      fate = "where its setup.py cannot import";
    } else {
      return;
    }
    m_findings.push_back({code::build_isolated, Severity::warning,
                          formatted("{} will be built in isolation, {} {}", name, fate, described(m_torch)),
                          isolation_remedy(m_command, {name})});
  }

  Machine& m_machine;
  const Needs& m_needs;
  const PythonCommand& m_command;
  const Framework& m_torch;
  PythonProject m_uv;
  std::vector<Finding> m_findings;
};

}  // namespace

bool is_isolated(Machine& machine, const PythonCommand& command, const std::optional<PythonEnvironment>& python) {
  if (command.has("no-build-isolation") || command.has("no-isolation")) return false;
  if (command.tool == PythonTool::uv)
    return !uv_settings(machine, command).has_no_isolation && !means_yes(machine.variable("UV_NO_BUILD_ISOLATION"));
  // pip reads this one the wrong way round: `false` turns isolation off.
  const auto setting = pip_setting(machine, python, "no-build-isolation");
  return command.tool != PythonTool::pip || !setting || means_yes(*setting);
}

std::vector<Finding> foresee_isolation(Machine& machine, const Needs& needs, const PythonCommand& command,
                                       const Framework& torch) {
  return IsolationForecast(machine, needs, command, torch).run();
}

std::string isolation_remedy(const PythonCommand& command, const Strings& packages) {
  if (command.tool == PythonTool::build) return "add `--no-isolation`";
  if (!command.uses_lock()) return "give the installer `--no-build-isolation`";
  return formatted(
      "in pyproject.toml, under [tool.uv.extra-build-dependencies], write `{} = [{{ requirement = \"torch\", "
      "match-runtime = true }}]`",
      packages.size() == 1 ? packages[0] : "PACKAGE");
}

}  // namespace cudapick
