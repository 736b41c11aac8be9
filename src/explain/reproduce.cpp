#include "explain/reproduce.hpp"

#include "catalog/codes.hpp"
#include "discover/nvcc_location.hpp"
#include "logs/reader.hpp"
#include "os/folders.hpp"

namespace cudapick {

bool hides_its_cause(const Symptom& symptom) {
  return symptom.code == code::cuda_compiler_fails ||
         (symptom.code == code::cuda_architectures_empty &&
          (contains(symptom.line, "Failed to") || contains(symptom.line, "cmTC_")));
}

std::vector<Symptom> reproduce(const SymptomContext& context) {
  if (context.toolkit == nullptr) return {};
  // How nvcc is reached matters, but only a program that discovery found is run.
  Path nvcc = context.machine.find_program("nvcc");
  if (nvcc.empty() || locate_nvcc(context.machine, nvcc) != context.toolkit->nvcc) nvcc = context.toolkit->nvcc;
  const ScratchFolder scratch(context.machine.environment());
  write_file(scratch.path() / "empty.cu", "int main() {}\n");
  Command command = probe_command({nvcc.string(), "empty.cu", "-o", "empty"}, context.machine.environment());
  command.folder = scratch.path();
  command.time_limit *= 6;
  const ProcessResult result = run_captured(command);
  std::vector<Symptom> symptoms =
      result.succeeded() ? std::vector<Symptom>() : read_log_text(result.errors + result.output).symptoms;
  for (Symptom& symptom : symptoms) {
    symptom.file = formatted("{} on an empty program", nvcc);
    symptom.line_number = 0;
  }
  return symptoms;
}

}  // namespace cudapick
