#include "catalog/codes.hpp"
#include "discover/python_headers.hpp"
#include "doctor/checks/checks.hpp"
#include "os/programs.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// Only torch.compile and Triton's own kernels need these, so their lack is no fault of the environment.
std::optional<Finding> note_on_triton(const Examination& examination, const PythonReport& report) {
  Machine& machine = *examination.machine;
  const auto& driver = examination.inventory.driver;
  const auto is_triton = [](const PackageSummary& package) { return package.name.ends_with("triton"); };
  if (k_on_windows || !driver || driver->gpus.empty() || std::ranges::none_of(report.packages, is_triton))
    return std::nullopt;
  const bool has_compiler =
      std::ranges::any_of(Strings{cleaned(machine.variable("CC")), "gcc", "clang"},
                          [&](const std::string& name) { return !machine.find_program(name).empty(); });
  const bool has_headers = has_python_headers(machine, report.python);
  if (has_compiler && has_headers) return std::nullopt;
  Strings remedies;
  if (!has_compiler) remedies.emplace_back("install gcc, or set CC to a C compiler");
  if (!has_headers) remedies.push_back(python_headers_remedy(report.python, examination.inventory.system));
  return Finding{code::triton_cannot_compile, Severity::note,
                 formatted("Triton's kernels, and so `torch.compile`, will fail for lack of {}",
                           has_compiler ? "Python.h" : "a C compiler"),
                 joined(remedies, "; ")};
}

void run_remedy(const Machine& machine, const std::string& line) {
  Command command{shell_words(line), machine.environment()};
  const std::string name = command.arguments.at(0);
  command.arguments[0] =
      (name == "cudapick" ? machine.program() : program_for_command(name, value_of(command.environment, "PATH")))
          .string();
  // Standard output is kept for the answer.
  if (!k_on_windows && !command.arguments[0].empty())
    command.arguments.insert(command.arguments.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@" >&2)"});
  const ProcessResult result = command.arguments[0].empty() ? ProcessResult{} : run_attached(command);
  if (result.succeeded()) return;
  const bool has_started = result.ending != Ending::not_started;
  throw Error({has_started ? code::install_failed : code::command_not_found, Severity::error,
               has_started ? formatted("`{}` {}", line, result.how_it_ended()) : formatted("`{}` is not on PATH", name),
               "the commands after it were not run; `cudapick doctor` shows what is left to do"});
}

}  // namespace

std::vector<Finding> check_python(const Examination& examination) {
  if (!examination.python) return {};
  std::vector<Finding> findings = mapped(examination.python->faults, &PackageFault::finding);
  if (auto note = note_on_triton(examination, *examination.python)) findings.push_back(std::move(*note));
  return findings;
}

std::vector<Repair> python_repairs(const Examination& examination) {
  std::vector<Repair> repairs;
  const auto& report = examination.python;
  // Its installer is its own code, which is not run unless the user chose the environment.
  if (!report || (!report->python.is_chosen && report->python.found_by != "PATH")) return repairs;
  for (const PackageFault& fault : report->faults) {
    if (fault.commands.empty() || has(mapped(repairs, &Repair::plan), fault.commands)) continue;
    repairs.push_back({formatted("mend {} ({})", fault.subjects.at(0), fault.finding.code), fault.commands,
                       [machine = examination.machine, commands = fault.commands] {
                         for (const std::string& line : commands) run_remedy(*machine, line);
                       }});
  }
  return repairs;
}

}  // namespace cudapick
