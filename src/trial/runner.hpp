#pragma once

#include <mutex>
#include <set>

#include "machine/machine.hpp"
#include "trial/cuda_commands.hpp"
#include "trial/failure.hpp"

namespace cudapick {

using TrialFailure = std::optional<TrialResult>;

/// What every trial does: it writes the sources, runs steps under the hand-over, and checks the files that they used.
/// Each system says what the steps are.
class TrialRunner {
 public:
  /// A step may take `time_factor` times as long as a probe.
  TrialRunner(Machine& machine, const Toolchain& toolchain, int time_factor);
  virtual ~TrialRunner() = default;

  TrialResult run();

 protected:
  /// The failure to report, which may be one that only limits the toolchain.
  virtual TrialFailure run_steps() = 0;
  /// Takes the names of the files that a step used out of its output.
  virtual Strings take_used_files(Step step, ProcessResult& result) = 0;

  TrialFailure attempt(Step step, Strings arguments, const std::vector<VariableChange>& variables = {});
  [[nodiscard]] Strings nvcc(const Strings& arguments) const { return nvcc_command(m_toolchain, arguments); }
  [[nodiscard]] Strings first_architecture() const { return first_gencode_flag(m_toolchain); }

  Machine& m_machine;
  const Toolchain& m_toolchain;
  std::shared_ptr<const Path> m_scratch;
  Environment m_environment;

 private:
  int m_time_factor;
  std::mutex m_mutex;
  std::set<std::string> m_used;
  /// Absent while the program has not been started.
  std::optional<std::string> m_printed;
};

/// Defined in posix/ and in windows/.
std::unique_ptr<TrialRunner> runner_for(Machine& machine, const Toolchain& toolchain, bool has_run_paths);

}  // namespace cudapick
