#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "catalog/variables.hpp"
#include "discover/nvcc_location.hpp"
#include "discover/toolkit_packages.hpp"
#include "explain/context.hpp"
#include "os/system.hpp"
#include "resolve/fit.hpp"
#include "resolve/mending.hpp"

namespace cudapick {
namespace {

void tell_defects(const SymptomContext& context, Advice& advice) {
  for (const Toolkit& toolkit : context.inventory.toolkits) {
    if (const auto defects = combined_defects(toolkit))
      advice.observations.push_back(formatted("{} cannot be used: {}", toolkit.root, defects->message));
  }
}

/// True when a link or a copy keeps the nvcc that the build ran from its other parts.
bool tell_of_stray_nvcc(const SymptomContext& context, Advice& advice) {
  Path nvcc = context.path_in_log("nvcc");
  if (nvcc.empty()) nvcc = context.machine.find_program("nvcc");
  if (context.toolkit == nullptr || !context.machine.same_file(nvcc, context.toolkit->nvcc) ||
      runs_toolkit(context.machine, nvcc, *context.toolkit))
    return false;
  advice.observations.push_back(
      formatted("{} is only a link to {}, and nvcc finds none of its parts from there", nvcc, context.toolkit->nvcc));
  advice.remedy = formatted("remove the link, and put {} on PATH", context.toolkit->nvcc.parent_path());
  return true;
}

void inspect_compilers(const SymptomContext& context, Advice& advice) {
  if (const auto& own = context.inventory.project_compiler; own && own->version.known())
    advice.observations.push_back(formatted("the default C++ compiler is {} ({})", title(*own), own->cxx));
  Strings names = variables_that(Use::names_host);
  append(names, variables_that(Use::nvcc_flags));
  for (const std::string& name : names) {
    if (const std::string value = context.machine.variable(name); !value.empty())
      advice.observations.push_back(formatted("{} is {}", name, value));
  }
  Strings admitted;
  for (const Compiler& compiler : context.inventory.compilers) {
    if (const auto defects = combined_defects(compiler)) {
      if (defects->code == context.symptom.code)
        advice.observations.push_back(formatted("{} cannot be used: {}", compiler.cxx, defects->message));
    } else if (context.toolkit != nullptr && !host_misfit(*context.toolkit, compiler)) {
      add_once(admitted, title(compiler));
    }
  }
  if (context.toolkit == nullptr) return;
  advice.observations.push_back(
      formatted("the version check of {} admits {}", title(*context.toolkit),
                admitted.empty() ? "none of the installed compilers" : listed(admitted, "and")));
}

void inspect_glibc(const SymptomContext& context, Advice& advice) {
  if (const auto& own = context.inventory.project_compiler; own && own->glibc.known())
    advice.observations.push_back(formatted("{} uses glibc {}", own->cxx, own->glibc));
}

void tell_of_missing_path(const SymptomContext& context, const Path& path, Advice& advice) {
  if (context.machine.exists(path)) {
    advice.observations.push_back(formatted("{} exists now", path));
    return;
  }
  Path missing = path;
  while (missing.has_relative_path() && !context.machine.exists(missing.parent_path())) missing = missing.parent_path();
  const Path target = context.machine.link_target(missing);
  advice.observations.push_back(target.empty() ? formatted("there is no {}", missing)
                                               : formatted("{} is a link to {}, which is gone", missing, target));
  const bool is_from_variable = std::ranges::any_of(context.machine.environment(), [&](const auto& variable) {
    return variable.first.starts_with("CUDA") && Path(variable.second).is_absolute() &&
           lies_under(path, variable.second);
  });
  if (!is_from_variable && context.symptom.code == code::nvcc_path_dangling)
    advice.observations.emplace_back(
        "no variable names that path; if the project has it written in, not just as a default, change it there");
}

void inspect_missing_nvcc(const SymptomContext& context, Advice& advice) {
  for (const Finding& finding : context.inventory.findings) {
    if (finding.code == code::cuda_home_malformed || finding.code == code::nvcc_path_dangling)
      advice.observations.push_back(finding.message);
  }
  if (const Path path = context.path_in_log("path");
      path.is_absolute() && context.symptom.code != code::cuda_home_malformed)
    tell_of_missing_path(context, path, advice);
  tell_defects(context, advice);
  const Strings toolkits = mapped(context.sound_toolkits(), [](const Toolkit* toolkit) { return located(*toolkit); });
  if (toolkits.empty()) {
    advice.observations.emplace_back(context.inventory.driver ? "there is a driver, but no toolkit"
                                                              : "no usable toolkit is installed");
  } else if (context.machine.find_program("nvcc").empty()) {
    advice.observations.push_back(formatted("no nvcc is on PATH, but there is {}", listed(toolkits, "and")));
  } else if (context.symptom.code == code::nvcc_not_found) {
    advice.observations.emplace_back(
        "the build may have had another PATH, as under sudo or an IDE, or looked in a fixed place");
  }
}

void inspect_cuda_home(const SymptomContext& context, Advice& advice) {
  inspect_missing_nvcc(context, advice);
  advice.attempts = {Request{}.set("for", "torch")};
  if (const std::string home = context.machine.variable("CUDA_HOME"); !home.empty())
    advice.observations.push_back(formatted("CUDA_HOME is {} here; a CPU-only PyTorch ignores it", home));
}

void inspect_toolkits(const SymptomContext& context, Advice& advice) {
  const Strings toolkits = mapped(context.sound_toolkits(), [](const Toolkit* toolkit) { return located(*toolkit); });
  if (toolkits.size() > 1) advice.observations.push_back("installed are " + listed(toolkits, "and"));
  for (const char* tool : {"nvcc", "ptxas"}) {
    Strings copies;
    for (const Path& copy : context.machine.programs(tool))
      add_once(copies, (context.machine.real(copy.parent_path()) / tool).string());
    if (copies.size() > 1) advice.observations.push_back(formatted("PATH has {}", joined(copies, ", then ")));
  }
  tell_of_stray_nvcc(context, advice);
  tell_defects(context, advice);
}

void inspect_old_ptxas(const SymptomContext& context, Advice& advice) {
  inspect_toolkits(context, advice);
  for (const Toolkit& toolkit : context.inventory.toolkits) {
    const std::string skew = describe_unequal_packages(context.machine, toolkit);
    if (skew.empty() || (context.toolkit != nullptr && context.toolkit != &toolkit)) continue;
    advice.observations.push_back(formatted("in {}, {}", toolkit.root, skew));
    advice.remedy = how_to_mend(context.inventory.system, toolkit);
  }
}

void inspect_missing_tool(const SymptomContext& context, Advice& advice) {
  tell_defects(context, advice);
  if (tell_of_stray_nvcc(context, advice) || context.toolkit == nullptr || !context.toolkit->defects.empty()) return;
  advice.observations.push_back(
      formatted("it is complete, so the build reached nvcc by another path than {}", context.toolkit->nvcc));
}

void inspect_header(const SymptomContext& context, Advice& advice) {
  tell_defects(context, advice);
  const std::string header = context.symptom.fact("header");
  if (tell_of_stray_nvcc(context, advice) || context.toolkit == nullptr) return;
  if (header.empty()) {
    advice.observations.push_back(formatted("the headers of {} are in {}", title(*context.toolkit),
                                            listed(texts_of(context.toolkit->include_dirs), "and")));
    return;
  }
  // nvcc includes cuda_runtime.h from the command line. Any other miss is the C++ compiler's.
  if (!contains(context.symptom.line, "<command-line>")) advice.header = header;
  for (const Path& folder : context.toolkit->include_dirs) {
    const Path found = context.machine.first_in({folder, folder / "cccl"}, header);
    if (found.empty()) continue;
    advice.observations.push_back(formatted("{} exists, so its folder was not on the include path", found));
    return;
  }
  advice.observations.push_back(formatted("{} has no {}", located(*context.toolkit), header));
}

void inspect_cudart(const SymptomContext& context, Advice& advice) {
  tell_defects(context, advice);
  if (context.toolkit == nullptr || context.toolkit->cudart.empty() || tell_of_stray_nvcc(context, advice)) return;
  const Toolkit& toolkit = *context.toolkit;
  advice.observations.push_back(formatted("the runtime is {}", toolkit.cudart));
  if (k_on_windows) return;
  if (!context.machine.is_folder(toolkit.root / "lib64"))
    advice.observations.push_back(formatted("{} has no lib64, where builds look", toolkit.root));
  if (context.machine.first_in(toolkit.library_dirs, "libcudart.so").empty())
    advice.observations.emplace_back("it has no unversioned name, which -lcudart needs");
}

void inspect_driver_stub(const SymptomContext& context, Advice& advice) {
  if (!context.inventory.driver) advice.observations.emplace_back("no driver is installed");
  if (context.toolkit != nullptr) {
    const Path& stubs = context.toolkit->stubs_dir;
    advice.observations.push_back(stubs.empty() ? located(*context.toolkit) +
                                                      " has no stubs; they are in its driver development package"
                                                : formatted("the stubs are in {}", stubs));
  }
  // A stub on the library path does not satisfy another library's need for libcuda.so.1.
  advice.links_driver = contains(context.symptom.line, "-lcuda");
  if (!advice.links_driver) advice.attempts.clear();
}

}  // namespace

const Inspections& build_inspections() {
  static const Inspections k_inspections = {
      {code::gcc_too_new, inspect_compilers},
      {code::gcc_too_old, inspect_compilers},
      {code::clang_unsupported, inspect_compilers},
      {code::msvc_unsupported, inspect_compilers},
      {code::msvc_stl_rejects_cuda, inspect_compilers},
      {code::floatn_undefined, inspect_compilers},
      {code::parameter_packs, inspect_compilers},
      {code::intrinsics_undefined, inspect_compilers},
      {code::host_library_too_new, inspect_compilers},
      {code::cc1plus_missing, inspect_compilers},
      {code::host_compiler_not_found, inspect_compilers},
      {code::cl_not_found, inspect_compilers},
      {code::host_link_mismatch, inspect_compilers},
      {code::cuda_compiler_fails, inspect_compilers},
      {code::glibc_cospi, inspect_glibc},
      {code::glibc_rsqrt, inspect_glibc},
      {code::vs_integration_missing, inspect_toolkits},
      {code::nvcc_not_found, inspect_missing_nvcc},
      {code::cuda_home_unset, inspect_cuda_home},
      {code::cuda_home_malformed, inspect_missing_nvcc},
      {code::nvcc_path_dangling, inspect_missing_nvcc},
      {code::stale_cuda_path, inspect_missing_nvcc},
      {code::toolkits_mixed, inspect_toolkits},
      {code::old_nvcc_new_ptxas, inspect_toolkits},
      {code::ptxas_too_old, inspect_old_ptxas},
      {code::toolkit_incomplete, inspect_missing_tool},
      {code::cuda_headers_not_found, inspect_header},
      {code::cccl_headers_missing, inspect_header},
      {code::cudart_not_linkable, inspect_cudart},
      {code::libcuda_not_linkable, inspect_driver_stub},
  };
  return k_inspections;
}

}  // namespace cudapick
