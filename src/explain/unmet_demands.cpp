#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "discover/python_headers.hpp"
#include "explain/context.hpp"
#include "resolve/architectures.hpp"
#include "resolve/fit.hpp"

namespace cudapick {
namespace {

void inspect_library(const SymptomContext& context, Advice& advice) {
  const LibraryKind* kind = library_of_code(context.symptom.code);
  if (kind == nullptr) kind = find_library_kind(lowercase(context.symptom.fact("component")));
  advice.attempts.clear();
  if (contains(context.symptom.line, "cublas_device")) {
    advice.remedy = "use CMake 3.12.2 or newer: CUDA 10 dropped cublas_device, and older versions still ask for it";
    return;
  }
  if (kind == nullptr) return;
  advice.attempts = {Request{}.set(
      "with", kind->name + (kind->is_separate && contains(context.symptom.line, "_static") ? ":static" : ""))};
  const size_t count = advice.observations.size();
  for (const Library& copy : context.inventory.libraries) {
    if (copy.name != kind->name) continue;
    const auto defects = combined_defects(copy);
    advice.observations.push_back(
        defects ? formatted("the copy in {} cannot be used: {}", copy.prefix, defects->message)
                : formatted("{} for CUDA {} is in {}", title(copy), copy.cuda.major(), copy.prefix));
  }
  for (const Toolkit* toolkit : context.sound_toolkits()) {
    const auto found = std::ranges::find(toolkit->components, kind->name, &Library::name);
    if (found != toolkit->components.end())
      advice.observations.push_back(formatted("{} has {} in {}", title(*toolkit), kind->title, found->prefix));
  }
  if (advice.observations.size() == count) advice.observations.push_back(formatted("no {} is installed", kind->title));
}

void inspect_torch_release(const SymptomContext& context, Advice& advice) {
  build_inspections().at(code::toolkits_mixed)(context, advice);
  const std::optional<Version> release = Version::parse(context.symptom.fact("torch_cuda"));
  advice.attempts = {Request{}.set("for", "torch")};
  if (!release || context.symptom.fact("toolkit").empty()) {
    if (contains(context.symptom.line, "compiled with different")) advice.attempts.clear();
    return;
  }
  advice.attempts = {Request{}.set("cuda", release->text())};
  // If the majors agreed already, this build insists on the minor too.
  if (!context.symptom.fact("toolkit").starts_with(formatted("{}.", release->major())))
    advice.attempts.push_back(Request{}.set("cuda", std::to_string(release->major())));
}

void inspect_architecture(const SymptomContext& context, Advice& advice) {
  advice.attempts.clear();
  const auto asked = parse_architectures(context.symptom.fact("architecture"));
  if (!asked || asked->named.empty()) return;
  const Architecture& architecture = asked->named[0];
  if (context.toolkit != nullptr && !context.toolkit->architectures.empty()) {
    const std::string reason = why_not_compilable(*context.toolkit, architecture);
    if (!reason.empty()) {
      const bool is_dropped = architecture.number < context.toolkit->architectures.front();
      advice.observations.push_back(formatted("{} compiles for sm_{} to sm_{}", title(*context.toolkit),
                                              context.toolkit->architectures.front(),
                                              context.toolkit->architectures.back()));
      advice.remedy =
          is_dropped
              ? formatted("take {} out of the project's architectures, or use an older toolkit", architecture.name())
              : formatted("use a toolkit that knows sm_{}, or compile for an older architecture and keep its PTX",
                          architecture.name());
    }
  }
  advice.proof_only.set("arch", architecture.name());
  for (const Toolkit* toolkit : context.sound_toolkits()) {
    if (why_not_compilable(*toolkit, architecture).empty())
      advice.attempts.push_back(Request{}.set("cuda", toolkit->version.release().text()));
  }
  if (advice.attempts.empty()) advice.attempts = {Request{}.set("arch", architecture.name())};
}

void inspect_low_architecture(const SymptomContext& context, Advice& advice) {
  // The project may name its architectures itself, so no flag is sure to help.
  advice.attempts.clear();
  if (!context.inventory.driver) return;
  for (const Gpu& gpu : context.inventory.driver->gpus)
    add_once(advice.observations, formatted("the {} is sm_{}", gpu.name, gpu.architecture));
}

void inspect_python_headers(const SymptomContext& context, Advice& advice) {
  advice.attempts.clear();
  advice.observations.clear();
  const auto python = find_python(context.machine, context.needs);
  if (!python) return;
  const bool has_headers = has_python_headers(context.machine, *python);
  advice.observations.push_back(formatted("{} has {}Python.h", python->include_dir, has_headers ? "" : "no "));
  if (!has_headers) advice.remedy = python_headers_remedy(*python, context.inventory.system);
}

void inspect_standard(const SymptomContext& context, Advice& advice) {
  const std::string standard = context.symptom.fact("standard");
  advice.attempts.clear();
  if (has(Strings{"14", "17", "20", "23"}, standard)) advice.attempts = {Request{}.set("std", standard)};
}

void inspect_empty_architectures(const SymptomContext& context, Advice& advice) {
  const bool has_gpu = context.inventory.driver && !context.inventory.driver->gpus.empty();
  if (context.machine.find_program("nvcc").empty()) build_inspections().at(code::nvcc_not_found)(context, advice);
  if (contains(context.symptom.line, "Failed to")) return;
  advice.observations.emplace_back(has_gpu ? "a GPU is visible"
                                           : "no GPU is visible, so the architectures must be named");
  advice.attempts.clear();
  if (has_gpu) advice.attempts = {Request{}.set("arch", "native")};
}

}  // namespace

const Inspections& demand_inspections() {
  static const Inspections k_inspections = [] {
    Inspections inspections = {
        {code::toolkit_too_old, inspect_release},
        {code::toolkit_too_new, inspect_release},
        {code::gpu_arch_too_low, inspect_low_architecture},
        {code::python_headers_missing, inspect_python_headers},
        {code::std_unsupported, inspect_standard},
        {code::math_libs_not_found, inspect_library},

        {code::torch_cuda_mismatch, inspect_torch_release},
        {code::gpu_arch_unsupported, inspect_architecture},
        {code::cuda_architectures_empty, inspect_empty_architectures},
        {code::torch_arch_list_empty, inspect_empty_architectures},
    };
    for (const LibraryKind* kind : separate_libraries()) inspections[kind->not_found_code()] = inspect_library;
    return inspections;
  }();
  return k_inspections;
}

}  // namespace cudapick
