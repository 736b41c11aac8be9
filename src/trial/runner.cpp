#include "trial/runner.hpp"

#include "catalog/compiler_names.hpp"
#include "handover/handover.hpp"
#include "trial/provenance.hpp"
#include "trial/sources.hpp"
#include "trial/trial.hpp"

namespace cudapick {

TrialRunner::TrialRunner(Machine& machine, const Toolchain& toolchain, int time_factor)
    : m_machine(machine),
      m_toolchain(toolchain),
      m_scratch(machine.platform().scratch_folder(machine.environment())),
      m_environment(with_changes(machine.environment(), toolchain.handover.variables)),
      m_time_factor(time_factor) {}

TrialResult TrialRunner::run() {
  Platform& platform = m_machine.platform();
  platform.write(*m_scratch / "kernel.cu", kernel_source());
  platform.write(*m_scratch / "headers.cu", headers_source());
  platform.write(*m_scratch / "main.cpp", main_source(m_toolchain));
  const TrialFailure failure = run_steps();
  for (const std::string& file : m_used) m_machine.watch(file);
  if (failure && failure->verdict == Verdict::fails) return *failure;
  TrialResult result =
      mix_in_trial(m_machine, m_toolchain, m_used, m_printed).value_or(failure.value_or(TrialResult{Verdict::works}));
  result.was_started = m_printed.has_value();
  return result;
}

TrialFailure TrialRunner::attempt(Step step, Strings arguments, const std::vector<VariableChange>& variables) {
  Command command = probe_command(std::move(arguments), with_changes(m_environment, variables));
  // As nvcc's launcher does. The project's own files get the wrapper as it is.
  if (!m_toolchain.mpi_wrapper.empty() && command.arguments[0] == m_toolchain.handover.nvcc) {
    for (const std::string& name : mpi_compiler_variables()) command.environment[name] = m_toolchain.host.cxx.string();
  }
  command.folder = *m_scratch;
  command.time_limit *= m_time_factor;
  ProcessResult result = m_machine.platform().run(command);
  const Strings used = take_used_files(step, result);
  throw_if_transient(result);
  {
    const std::scoped_lock lock(m_mutex);
    for (const std::string& file : used) {
      if (!lies_under(file, *m_scratch)) m_used.insert(file);
    }
    if (step == Step::start) m_printed = result.output;
  }
  // nvcc only warns when it drops a standard that the host compiler lacks.
  const bool lost_standard =
      m_toolchain.standard > 17 && contains(result.output + result.errors, "not supported with the configured host");
  return result.succeeded() && !lost_standard ? TrialFailure() : failed_trial(step, result, m_toolchain);
}

TrialResult run_trial(Machine& machine, const Toolchain& toolchain, bool has_run_paths) {
  const auto start = std::chrono::steady_clock::now();
  TrialResult result = runner_for(machine, toolchain, has_run_paths)->run();
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace cudapick
