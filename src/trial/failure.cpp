#include "trial/failure.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "handover/header_repair.hpp"
#include "logs/reader.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

/// The faults that no other host compiler would cure.
constexpr std::array k_toolkit_faults = {code::ptxas_too_old,  code::old_nvcc_new_ptxas,  code::gpu_arch_unsupported,
                                         code::toolkits_mixed, code::cudart_not_linkable, code::toolkit_incomplete};

Blame blame_for(const Symptom& symptom) {
  const bool lacks_standard = symptom.code == code::std_unsupported && !contains(symptom.line, "host compiler");
  return lacks_standard || has(k_toolkit_faults, symptom.code) ? Blame::toolkit : Blame::host;
}

const char* verb_for(Step step) {
  if (step == Step::start) return "start a program";
  return step == Step::compile_cuda || step == Step::compile_cxx ? "compile" : "link";
}

std::string telling_line(const std::string& output, const ProcessResult& result) {
  static const Pattern k_telling(
      R"((?i)error\b|fatal|undefined (reference|symbol)|cannot (find|open)|not found|not supported)");
  static const Pattern k_folders(R"((^|[ '"(])/[^\s:'"()]*/)");
  for (const std::string& line : lines_of(output)) {
    if (k_telling.found_in(line)) return k_folders.replace_all(std::string(trimmed(line)), "\\1").substr(0, 200);
  }
  return "it " + result.how_it_ended();
}

const Library* library_named_in(const std::string& line, const Toolchain& toolchain) {
  const auto found = std::ranges::find_if(
      toolchain.libraries, [&](const Library& library) { return contains(lowercase(line), library.name); });
  return found == toolchain.libraries.end() ? nullptr : &*found;
}

/// Clang's own headers and flags are written for the releases that it knows, and the log rules for nvcc.
void read_as_clangs(const std::string& output, TrialResult& trial) {
  static const Pattern k_erring_file(R"((?m)^([^:\n]*):\d+:\d+: (?:fatal )?error: )");
  if (contains(output, "'curand_mtgp32_kernel.h' file not found")) {
    trial.code = code::math_libs_not_found;
    trial.blame = Blame::toolkit;
    trial.evidence = "it lacks cuRAND's curand_mtgp32_kernel.h, which Clang includes in every CUDA file";
    return;
  }
  trial.blame = Blame::host;
  const bool is_in_standard_library = contains(k_erring_file.first_group(output), "/c++/");
  trial.code = is_in_standard_library ? code::host_library_too_new : code::clang_rejects_toolkit;
}

}  // namespace

void throw_if_transient(const ProcessResult& result) {
  const std::string cause = result.ending == Ending::not_started ? "it " + result.how_it_ended() : result.shortage();
  if (cause.empty()) return;
  throw Error::shortage(
      "the trial build could not finish: " + cause,
      "try again with more free memory and disk; CUDAPICK_TIME_LIMIT=SECONDS gives a slow machine longer");
}

TrialResult failed_trial(Step step, const ProcessResult& result, const Toolchain& toolchain) {
  const std::string output = result.errors + (step == Step::link_by_project ? "" : result.output);
  const std::string line = telling_line(output, result);
  TrialResult trial{
      .verdict = Verdict::fails, .code = code::trial_failed, .clashing_functions = clashing_functions(output)};
  const bool is_by_nvcc = step == Step::compile_cuda || step == Step::link_by_nvcc;
  trial.evidence = formatted("fails to {}: {}", verb_for(step), line);
  if (const LogReport report = read_log_text(output); !report.symptoms.empty()) {
    trial.code = report.symptoms[0].code;
    trial.blame = blame_for(report.symptoms[0]);
  } else if (report.other_failure && contains(report.other_failure->line, "/c++/")) {
    // The trial's source is sound, so an error in the standard library is not its fault.
    trial.code = code::host_library_too_new;
  }
  if (step == Step::compile_cuda && toolchain.cuda_compiler == CudaCompiler::clang) read_as_clangs(output, trial);
  if (is_by_nvcc || trial.blame == Blame::toolkit) return trial;

  if (const Library* library = library_named_in(line, toolchain)) {
    trial.blame = Blame::library;
    trial.library = library->name;
    trial.code = library_kind(library->name).mismatch_code();
  } else if (toolchain.project_compiler) {
    trial.blame = Blame::project_compiler;
    trial.code = code::host_link_mismatch;
  }
  return trial;
}

}  // namespace cudapick
