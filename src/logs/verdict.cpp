#include "logs/verdict.hpp"

#include <tuple>

#include "catalog/codes.hpp"

namespace cudapick {
namespace {

struct Implication {
  Meaning cause;
  std::vector<Code> effects;
};

/// Faults that bring other messages with them, which are then not worth a finding of their own.
const std::vector<Implication>& implications() {
  static const std::vector<Implication> k_implications = {
      {code::glibc_cospi, {code::glibc_rsqrt}},
      {code::gcc_too_new, {code::floatn_undefined, code::host_library_too_new, code::intrinsics_undefined}},
      {code::floatn_undefined, {code::host_library_too_new}},
      {code::cc1plus_missing, {code::host_compiler_not_found}},
      {code::cuda_home_malformed, {code::nvcc_path_dangling, code::nvcc_not_found}},
      {code::nvcc_path_dangling, {code::nvcc_not_found}},
      {code::cuda_home_unset, {code::nvcc_not_found}},
      {code::nvcc_not_found, {code::cuda_architectures_empty, code::findcuda_removed}},
      {code::old_nvcc_new_ptxas, {code::ptxas_too_old}},
      {code::ptx_too_new_for_driver, {code::ptxas_too_old}},
      {k_runtime_left_out, {code::toolkits_mixed}},
      {code::toolkit_incomplete, {code::cuda_compiler_fails}},
      {code::wheels_too_old, {code::toolkits_mixed, code::cpu_only_build}},
      {code::toolkit_too_new, {code::math_libs_not_found, code::toolkit_too_old}},
      {code::toolkit_too_old, {code::cuda_headers_not_found, code::nvcc_not_found}},
      {code::driver_mismatch, {code::gpus_hidden, code::compat_driver, code::driver_not_loaded}},
      {code::compat_driver, {code::gpus_hidden, code::driver_not_loaded}},
      {code::driver_too_old, {code::gpus_hidden, code::driver_not_loaded, code::library_does_not_start}},
      {code::driver_not_loaded, {code::gpus_hidden}},
      {code::cpu_only_build, {code::gpus_hidden}},
      {code::runtime_lib_not_found, {code::gpus_hidden, code::library_does_not_start}},
      {code::no_kernel_image, {code::library_does_not_start, code::gpu_arch_too_low}},
      {code::torch_cuda_mismatch, {code::package_cuda_mismatch}},
      {k_gpu_memory_ran_out, {code::library_does_not_start}},
      {k_kernel_failed, {code::library_does_not_start}},
      {code::parameter_packs, {code::headers_mistranslated}},
      {code::extension_mismatch, {code::built_without_cuda}},
      {code::python_headers_missing, {code::triton_cannot_compile}},
      {code::triton_cannot_compile, {code::libcuda_not_linkable}},
      {code::stub_libcuda, {code::driver_too_old}},
  };
  return k_implications;
}

void drop_effects(std::vector<Sighting>& sightings) {
  for (const Implication& implication : implications()) {
    const auto cause =
        std::ranges::find_if(sightings, [&](const Sighting& one) { return one.rule->meaning == implication.cause; });
    if (cause == sightings.end()) continue;
    const auto is_effect = [&](const Sighting& one) { return has(implication.effects, one.rule->meaning.code); };
    // A remark is to blame after all when the failure that it foretells has come, with no other explanation.
    const auto effect = std::ranges::find_if(sightings, is_effect);
    if (cause->weight == Weight::doubtful && effect != sightings.end() && effect->weight == Weight::wrapper)
      cause->weight = Weight::wrapper;
    const Weight weight = cause->weight == Weight::ordinary ? Weight::consequence : cause->weight;
    std::erase_if(sightings, [&](const Sighting& one) { return is_effect(one) && one.weight >= weight; });
  }
}

Symptom symptom_of(const Sighting& sighting) {
  return {.code = sighting.rule->meaning.code,
          .phrase = std::string(sighting.rule->meaning.phrase),
          .line = sighting.line,
          .line_number = sighting.line_number,
          .is_doubtful = sighting.weight == Weight::doubtful,
          .clears_toolchain = sighting.weight == Weight::shortage};
}

}  // namespace

LogReport weigh(std::vector<Sighting> sightings, bool speaks_of_cuda) {
  std::erase_if(sightings, [&](const Sighting& one) { return one.rule->needs_cuda && !speaks_of_cuda; });
  const auto rank = [](const Sighting& one) { return std::tuple(one.weight, one.position); };
  std::ranges::stable_sort(sightings, {}, rank);
  drop_effects(sightings);
  std::ranges::stable_sort(sightings, {}, rank);

  const auto first = [&](Weight weight) {
    const auto found = std::ranges::find(sightings, weight, [](const Sighting& one) { return one.weight; });
    return found == sightings.end() ? nullptr : &*found;
  };
  const Sighting* other = first(Weight::shortage) != nullptr ? first(Weight::shortage) : first(Weight::ordinary);
  const bool has_fault = first(Weight::cause) != nullptr || first(Weight::consequence) != nullptr;
  Weight lightest = other != nullptr || first(Weight::wrapper) != nullptr ? Weight::wrapper : Weight::doubtful;
  if (has_fault) lightest = Weight::consequence;
  if (first(Weight::shortage) != nullptr) lightest = Weight::cause;

  LogReport report;
  for (const Sighting& sighting : sightings) {
    if (sighting.weight > lightest || has(mapped(report.symptoms, &Symptom::code), sighting.rule->meaning.code))
      continue;
    Symptom symptom = symptom_of(sighting);
    symptom.facts = facts_in(sighting);
    for (const Sighting& one : sightings) {
      if (one.rule->meaning == sighting.rule->meaning && symptom.remedy.empty()) symptom.remedy = one.rule->remedy;
      if (one.weight == Weight::clue) symptom.facts.merge(facts_in(one));
    }
    report.symptoms.push_back(std::move(symptom));
  }
  if (other != nullptr && (report.symptoms.empty() || other->weight == Weight::shortage))
    report.other_failure = symptom_of(*other);
  return report;
}

}  // namespace cudapick
