#include "builds/python/python_build.hpp"

#include "builds/python/isolation.hpp"
#include "catalog/codes.hpp"
#include "catalog/variables.hpp"
#include "discover/locked_framework.hpp"
#include "discover/torch.hpp"
#include "model/architecture_spelling.hpp"
#include "os/programs.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// A lock file leaves out the `+cu128` of PyPI's own build.
bool is_same_torch(const std::string& one, const std::string& other) {
  return one == other || one.starts_with(other + "+") || other.starts_with(one + "+");
}

}  // namespace

std::vector<Setting> settings_of_command(const Strings& words, const Environment& environment) {
  const PythonCommand command = parse_python_command(words);
  if (command.tool == PythonTool::none) return {};
  Machine machine(environment, {}, CacheUse::none);
  return settings_of_python_command(machine, command);
}

Request request_for_command(Request request, const Toolchain& toolchain, const Strings& words) {
  const bool is_environments = toolchain.toolkit.origin().rank == Rank::active_environment;
  if (!is_pin(toolchain.toolkit_pin) && (is_environments || parse_python_command(words).job != PythonJob::other))
    request.set("cuda", toolchain.toolkit.nvcc.string(), {Rank::active_environment, -2, "`cudapick run`"});
  return request;
}

Strings command_for_locked_wheels(Session& session, const Strings& words) {
  static const Strings k_kept_options = split(
      "active all-extras all-groups all-packages cache-dir config-file directory extra group link-mode native-tls "
      "no-cache no-config no-default-groups no-dev no-extra no-group no-install-package offline only-group package "
      "project "
      "python q quiet system-certs",
      " ");
  const Needs& needs = session.needs();
  Machine& machine = session.machine();
  const Setting* lock = needs.request.strongest(k_python_lock_key);
  const PythonCommand command = parse_python_command(words);
  if (lock == nullptr || !needs.framework || !command.uses_lock()) return {};
  const auto framework = find_framework(machine, needs, *find_framework_kind(needs.framework->value));
  if (!framework || !framework->folder.empty() || !framework->cuda.known()) return {};

  Strings sync = {program_for_command("uv", machine.variable("PATH")).string(), "sync", "--frozen", "--inexact"};
  if (Path(command.program).stem() == "uv")
    sync[0] = program_for_command(command.program, machine.variable("PATH")).string();
  if (sync[0].empty()) return {};
  for (const PythonOption& option : command.options) {
    if (!has(k_kept_options, option.name)) continue;
    sync.push_back((option.name.size() == 1 ? "-" : "--") + option.name + (option.value.empty() ? "" : "=") +
                   option.value);
  }
  for (const LockedPackage& package : parse_uv_lock(machine.read(lock->value).value_or(""))) {
    if (!package.has_wheels) add_once(sync, "--no-install-package=" + package.name);
  }
  return sync;
}

PythonBuild::PythonBuild(Session& session, const Toolchain& toolchain, const Strings& words)
    : m_machine(session.machine()),
      m_needs(session.needs()),
      m_toolchain(toolchain),
      m_command(parse_python_command(words)) {
  // Any other command must start at once, and finding PATH's Python may take a run of it.
  const bool may_take_time = m_command.job != PythonJob::other || m_needs.framework;
  m_python = may_take_time ? find_python(m_machine, m_needs) : find_chosen_environment(m_machine, m_needs);
  if (m_python) m_python->is_chosen = false;
  if (m_needs.framework && find_framework_kind(m_needs.framework->value)->name == "torch") {
    m_torch = find_torch(m_machine, m_needs);
  } else if (m_python) {
    m_torch = read_torch(m_machine, *m_python);
  }
}

std::string PythonBuild::identity(const Environment& environment) const {
  const Toolkit& toolkit = m_toolchain.toolkit;
  Strings parts = {toolkit.nvcc.string(), toolkit.version.text(), describe(m_toolchain.architectures)};
  for (const Compiler& compiler : {m_toolchain.host, m_toolchain.project_compiler.value_or(m_toolchain.host)})
    append(parts, {compiler.backend.string(), compiler.version.text()});
  for (const Library& library : m_toolchain.libraries) append(parts, {library.file.string(), library.version.text()});
  for (const ArchitectureVariable& variable : architecture_variables())
    parts.push_back(value_of(environment, variable.name));
  // A wheel's run paths may lead to the libraries of this very environment.
  for (const Library& component : toolkit.components) parts.push_back(component.prefix.string());
  if (m_torch) append(parts, {m_torch->version, m_torch->cuda.text()});
  // A wheel that isolation built against another torch must not come back once isolation is off.
  if (m_torch && is_isolated(m_machine, m_command, m_python)) parts.emplace_back("isolated");
  for (const Setting& setting : m_needs.request.settings) {
    if (setting.key == "compiler" || setting.key == "target") parts.push_back(setting.value);
  }
  return joined(parts, "\n");
}

Path PythonBuild::destination() const {
  if (m_command.job == PythonJob::other || m_command.job == PythonJob::build || m_command.has("dry-run")) return {};
  if (m_command.has("target")) return working_folder(m_machine, m_command) / m_command.value("target");
  const auto python = m_python ? m_python : find_python(m_machine, m_needs);
  if (!python) return {};
  // The user's own site folder comes before the others, where there is one.
  for (const Path& folder : python->package_folders) {
    if (m_command.has("user") && folder.filename() == "site-packages") return folder;
  }
  return python->site_packages;
}

std::vector<Finding> PythonBuild::prepare(Command& command, bool is_dry) {
  std::vector<WheelCache> caches;
  if (!m_needs.disabled.contains(MechanismKind::shims))
    caches = wheel_caches(m_machine, m_command, m_python, identity(command.environment));
  for (WheelCache& cache : caches) {
    if (!is_dry && !cache.prepare()) continue;
    cache.give_to(m_command, command);
    if (!is_dry) m_caches.push_back(std::move(cache));
  }
  if (const Path folder = destination(); !folder.empty()) m_stamps = stamp_packages(m_machine, folder);
  return m_torch ? foresee_isolation(m_machine, m_needs, m_command, *m_torch) : std::vector<Finding>();
}

std::optional<Finding> PythonBuild::judge_compile(const Strings& arguments) {
  static const Pattern k_headers(R"(^(?:-I|-isystem=?)?(/.*)/torch/include/?$)");
  if (!m_torch) return std::nullopt;
  for (const std::string& argument : arguments) {
    const std::string folder = contains(argument, "/torch/include") ? k_headers.first_group(argument) : "";
    if (folder.empty() || m_torches_taken.contains(folder)) continue;
    const auto taken = read_torch(m_machine, {.package_folders = {folder}});
    m_torches_taken[folder] = taken ? taken->version : "";
    if (!taken || is_same_torch(taken->version, m_torch->version)) continue;
    return Finding{
        code::build_isolated, Severity::warning,
        formatted("the build is compiling against {}, not against {}", described(*taken), described(*m_torch)),
        "stop it, and " + isolation_remedy(m_command, {})};
  }
  return std::nullopt;
}

std::vector<Finding> PythonBuild::finish(const ProcessResult& result) {
  for (const WheelCache& cache : m_caches) cache.share_downloads();
  const Path folder = result.succeeded() ? destination() : Path();
  if (folder.empty()) return {};
  std::vector<Finding> findings = check_installed_code(m_machine, m_command, m_toolchain, folder, m_stamps);
  if (!m_needs.framework || !m_torch) return findings;
  const auto now = read_torch(m_machine, {.package_folders = {folder}});
  const std::string& installed = now ? now->version : m_torch->version;
  for (const auto& [headers, version] : m_torches_taken) {
    if (version.empty() || is_same_torch(version, installed)) continue;
    const bool was_replaced = is_same_torch(version, m_torch->version);
    findings.push_back({was_replaced ? code::torch_cuda_mismatch : code::build_isolated, Severity::error,
                        formatted("what was installed was built against torch {}, and will not load beside torch {}{}",
                                  version, installed, was_replaced ? ", which the command put in its place" : ""),
                        was_replaced ? "install it again, now that this torch is there"
                                     : isolation_remedy(m_command, {}) + ", and install it again"});
    break;
  }
  return findings;
}

}  // namespace cudapick
