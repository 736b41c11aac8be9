#include "trial/torch_headers.hpp"

#include <array>

#include "catalog/codes.hpp"
#include "discover/python_headers.hpp"
#include "handover/handover.hpp"
#include "handover/survey.hpp"
#include "trial/cuda_commands.hpp"
#include "trial/failure.hpp"
#include "util/parallel.hpp"

namespace cudapick {
namespace {

TrialResult judged_torch_step(const ProcessResult& result, Blame blame) {
  static const Pattern k_error(R"((?m)error:? (.*))");
  static const Pattern k_missing(R"(No such file|file not found)");
  throw_if_transient(result);
  if (result.succeeded()) return {Verdict::works};
  std::string line = k_error.first_group(result.errors + result.output).substr(0, 200);
  if (line.empty()) line = "it " + result.how_it_ended();
  return {.verdict = Verdict::fails,
          .blame = blame,
          .code = k_missing.found_in(line) ? code::cuda_headers_not_found : code::torch_compiler_bound,
          .evidence = "fails on torch's headers: " + line};
}

}  // namespace

TrialResult try_torch_headers(Machine& machine, const Toolchain& toolchain, const Framework& torch) {
  const Path torch_include = torch.folder / "include";
  std::string source = formatted("#include <{}>\n", k_torch_cuda_header);
  const std::string standard = formatted("-std=c++{}", toolchain.standard);
  Strings flags = {"-M", "-I" + torch_include.string(), "-I" + (toolchain.handover.root / "include").string()};
  if (torch.python && has_python_headers(machine, *torch.python)) {
    source.insert(0, "#include <Python.h>\n");
    flags.push_back("-I" + torch.python->include_dir.string());
  }

  const Compiler& project = project_of(toolchain);
  // torch's extension builder knows no other compiler of CUDA than nvcc.
  const bool uses_nvcc = toolchain.cuda_compiler != CudaCompiler::clang;
  // Given only its own -M, nvcc has the whole text of each pass written out, and reads it back.
  std::array<Strings, 2> steps = {
      uses_nvcc ? nvcc_command(toolchain, {"-Xcompiler=-M"}) : Strings{toolchain.host.cxx.string(), standard, "-xc++"},
      Strings{project.cxx.string(), standard}};
  append(steps[1], project.flags);
  for (Strings& step : steps) append(step, flags);
  steps[0].emplace_back("torch.cu");
  steps[1].emplace_back("torch.cpp");

  const std::string key = formatted("{}\n{}\n{}\n{}", joined(steps[0], " "), joined(steps[1], " "), torch.version,
                                    joined(texts_of(mapped(toolchain.toolkit.components, &Library::include_dir)), " "));
  return machine.remember<TrialResult>("torch-trial", key, [&](Machine& inner) {
    for (const Path& file :
         {toolchain.toolkit.nvcc, toolchain.host.backend, project.backend, torch_include / k_torch_cuda_header})
      inner.watch(file);
    const auto scratch = inner.platform().scratch_folder(inner.environment());
    Environment environment = with_changes(inner.environment(), toolchain.handover.variables);
    environment["TMPDIR"] = scratch->string();
    environment["LC_ALL"] = "C";
    for (const Strings& step : steps) inner.platform().write(*scratch / step.back(), source);
    std::array<ProcessResult, 2> results;
    for_each_in_parallel(steps.size(), [&](size_t index) {
      results.at(index) = inner.platform().run({steps.at(index), environment, *scratch, std::chrono::minutes(2)});
    });
    TrialResult result = judged_torch_step(results[0], Blame::host);
    if (result.verdict == Verdict::works)
      result = judged_torch_step(results[1], toolchain.project_compiler ? Blame::project_compiler : Blame::host);
    if (result.verdict == Verdict::fails) inner.forget_here();
    return result;
  });
}

}  // namespace cudapick
