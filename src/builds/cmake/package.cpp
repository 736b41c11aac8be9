#include "builds/cmake/package.hpp"

#include "builds/cmake/folder.hpp"
#include "builds/cmake/package_code.hpp"
#include "builds/cmake/request.hpp"
#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/compiler_probe.hpp"
#include "handover/shell.hpp"
#include "handover/windows/generator_files.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// What the user and the project set. A value that cudapick gave stands for the one that it took the place of.
CMakeValues own_values(const CMakeValues& variables) {
  CMakeValues own = variables;
  for (const std::string& name : split(value_of(variables, "CudaPick_DEFAULTED"), ";")) own.erase(name);
  for (const auto& [name, value] : variables) {
    const auto given = variables.find(k_given_prefix + name);
    if (given != variables.end() && given->second == value) own[name] = value_of(variables, k_asked_prefix + name);
  }
  return own;
}

Environment with_request_variables(Environment environment, const CMakeValues& variables) {
  for (const auto& [name, value] : variables) {
    if (name.starts_with("CUDAPICK_") && !value.empty()) environment[name] = replaced(value, ";", ",");
  }
  return environment;
}

/// A bare name ranks low, so that the user may narrow it; bounds and linkage are the project's to insist on.
Request with_component(Request request, const std::string& component) {
  const bool is_bare = find_library_kind(lowercase(component)) != nullptr;
  return request.set("with", component, {is_bare ? Rank::other : Rank::flag, -1, "COMPONENTS"});
}

bool is_stale_folder(const Error& error) {
  return error.finding().code == code::stale_build_folder || error.finding().code == code::stale_cuda_path;
}

class PackageCall {
 public:
  PackageCall(const CMakeValues& variables, SessionOptions options)
      : m_variables(variables),
        m_own(own_values(variables)),
        m_environment(options.environment = with_request_variables(std::move(options.environment), variables)),
        m_session({}, std::move(options)),
        m_is_enabled(is_on("CMAKE_CUDA_COMPILER_LOADED")) {}

  PackageAnswer find_package() {
    if (m_is_enabled) {
      keep_what_cmake_chose();
    } else {
      m_kept = read_cmake_folder(value("CMAKE_BINARY_DIR")).toolchain;
    }
    Request request = own_request();
    const Strings required = split(value("CudaPick_REQUIRED"), ";");
    const Strings optional = split(value("CudaPick_OPTIONAL"), ";");
    for (const std::string& component : required) request = with_component(request, component);
    Answer answer = pick(request, true);
    if (!answer.toolchain) return {answer};
    Strings found = required;
    for (const std::string& component : optional) {
      Request more = with_component(request, component);
      Answer richer = pick(more);
      if (!richer.toolchain) continue;
      request = std::move(more);
      answer = std::move(richer);
      found.push_back(component);
    }

    const Toolchain& toolchain = answer.toolchain.value();
    refuse_late_replacement(toolchain);
    std::string code =
        result_code(toolchain, found) + library_targets_code(m_session.machine(), toolchain, m_is_enabled);
    if constexpr (k_on_windows) code += windows::package_code(m_session.machine(), toolchain);
    if (m_is_enabled) return {answer, code + agreement_code(toolchain)};
    const Environment wanted = environment_for_tool(m_session, toolchain, m_session.request());
    code += environment_code(differences(m_environment, wanted));
    code += choice_code(with_settled_values(toolchain.handover, answer.findings), m_own);
    return {answer, code};
  }

  PackageAnswer find_nccl() {
    keep_what_cmake_chose();
    if (m_session.machine().is_set("NCCL_ROOT")) m_own.erase("NCCL_ROOT");
    Request request = own_request();
    if (const std::string root = value("CudaPick_NCCL_FOLDER"); !root.empty())
      request.set("nccl-root", root, {Rank::flag, -1, "USE_NCCL"});
    request.set("with", "nccl:prefer-static", {Rank::other, 0, "find_nccl"});
    const Answer answer = pick(request);
    return {answer, answer.toolchain ? nccl_code(m_session.machine(), *answer.toolchain) : ""};
  }

 private:
  [[nodiscard]] std::string value(const std::string& name) const { return value_of(m_variables, name); }
  [[nodiscard]] bool is_on(const std::string& name) const { return has(Strings{"1", "TRUE"}, value(name)); }

  /// The project has its toolkit already, from the language or from one of CMake's finders. That is what to prove.
  void keep_what_cmake_chose() {
    const auto first_set = [&](const Strings& names) {
      const auto found = std::ranges::find_if(names, [&](const auto& name) { return Path(value(name)).is_absolute(); });
      return found == names.end() ? "" : value(*found);
    };
    const bool is_nvcc = !m_is_enabled || value("CMAKE_CUDA_COMPILER_ID") == "NVIDIA";
    const std::string toolkit = is_nvcc ? first_set(cmake_nvcc_entries()) : value("CMAKE_CUDA_COMPILER_TOOLKIT_ROOT");
    if (toolkit.empty()) return;
    const std::string host = is_nvcc ? first_set({"CMAKE_CUDA_HOST_COMPILER", "CMAKE_CUDA_HOST_LINK_LAUNCHER"}) : "";
    m_own[is_nvcc ? "CMAKE_CUDA_COMPILER" : "CUDAToolkit_ROOT"] = toolkit;
    m_own["CMAKE_CUDA_HOST_COMPILER"] = host;
    if (is_nvcc && m_is_enabled) {
      m_kept = {value("CMAKE_BINARY_DIR"),
                toolkit,
                host,
                {},
                "call find_package(CudaPick) before CUDA is enabled, in a new build folder"};
    }
  }

  /// A later configure may lack the variables that led to a library, so the folder leans towards the copy that it has.
  [[nodiscard]] Request own_request() {
    Request request = request_from_cmake(m_session.request(), m_own);
    for (const LibraryKind& kind : library_kinds()) {
      const std::string kept = value(k_kept_prefix + kind.name);
      if (!kept.empty()) request.set(kind.name + "-root", kept, {Rank::active_environment, -1, "the build folder"});
    }
    return request;
  }

  Answer pick(const Request& request, bool is_essential = false) {
    try {
      return pick_for_folder(m_session, request, m_kept);
    } catch (const Error& error) {
      if (!is_stale_folder(error)) throw;
      // Where no toolchain meets the request, the folder is not the cause.
      if (Answer free = m_session.pick(request); !free.toolchain) return free;
      // A folder that was given CUDA must not turn into a CPU build because the request has changed.
      if (is_essential && !m_is_enabled && m_variables.contains(k_given_prefix + "CUDAToolkit_ROOT")) throw;
      return {.findings = {error.finding()}};
    }
  }

  void refuse_late_replacement(const Toolchain& toolchain) {
    // There the project's cl is a pin on the host compiler.
    if (k_on_windows) return;
    const std::string cxx = value("CMAKE_CXX_COMPILER");
    Machine& machine = m_session.machine();
    const Path program = machine.find_program(cxx);
    if (!toolchain.replaces_project_compiler || program.empty() ||
        same_compiler(examine_compiler(machine, program), toolchain.host)) {
      return;
    }
    throw Error(
        {code::host_link_mismatch, Severity::error,
         formatted("the project's compiler {} cannot be used with this toolchain, and CMake has it already", cxx),
         formatted("configure a new build folder with -DCMAKE_CXX_COMPILER={}", toolchain.host.cxx)});
  }

  Handover with_settled_values(Handover handover, std::vector<Finding>& findings) const {
    // CMake empties its cache when the compiler's path changes.
    for (CMakeVariable& variable : handover.cmake_variables) {
      if (m_kept && variable.name == "CMAKE_CUDA_COMPILER") variable.value = m_kept->nvcc.generic_string();
    }
    // The user's and the project's own list outranks a request's.
    const std::string list = "CMAKE_CUDA_ARCHITECTURES";
    const std::string named = value_of(m_own, list);
    const auto ours = std::ranges::find(handover.cmake_variables, list, &CMakeVariable::name);
    if (named.empty() || ours == handover.cmake_variables.end()) return handover;
    if (ours->value != named) {
      findings.push_back({code::pin_overruled, Severity::warning,
                          formatted("{} is {} already, so the request's {} is not used", list, named, ours->value),
                          "configure with -U" + list});
    }
    handover.cmake_variables.erase(ours);
    return handover;
  }

  const CMakeValues& m_variables;
  CMakeValues m_own;
  Environment m_environment;
  Session m_session;
  bool m_is_enabled;
  std::optional<FolderToolchain> m_kept;
};

}  // namespace

PackageAnswer answer_cmake_package(const CMakeValues& variables, SessionOptions options) {
  try {
    PackageCall call(variables, std::move(options));
    return value_of(variables, "CudaPick_JOB") == "find_nccl" ? call.find_nccl() : call.find_package();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::failed || is_stale_folder(error)) throw;
    return {{.findings = {error.finding()}}};
  }
}

}  // namespace cudapick
