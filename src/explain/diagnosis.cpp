#include "explain/diagnosis.hpp"

#include "builds/build_system.hpp"
#include "catalog/findings.hpp"
#include "explain/log_advice.hpp"
#include "explain/named_parts.hpp"
#include "explain/rebuild.hpp"
#include "explain/reproduce.hpp"
#include "machine/loader_model.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

Inspection inspection_for(Code code) {
  for (const Inspections* inspections : {&start_inspections(), &build_inspections(), &demand_inspections()}) {
    if (inspections->contains(code)) return inspections->at(code);
  }
  return nullptr;
}

void inspect_machine(Session& session, const LogReport& report, const FailedCommand& failed, Diagnosis& diagnosis) {
  const Inventory inventory = session.inventory();
  const auto context_for = [&](const Symptom& symptom) {
    return SymptomContext{session.machine(), inventory, symptom, report.mentions, session.needs()};
  };
  if (hides_its_cause(report.symptoms.at(0))) {
    Strings unused;
    LogReport fuller{reproduce(with_toolkit(context_for(report.symptoms[0]), unused))};
    if (!fuller.symptoms.empty() && !hides_its_cause(fuller.symptoms[0])) diagnosis = diagnose(fuller);
  }
  Strings said;
  for (size_t index = 0; index < diagnosis.symptoms.size(); ++index) {
    const Symptom& symptom = diagnosis.symptoms[index];
    const bool stops_a_build = !start_inspections().contains(symptom.code);
    const Inspection inspect = inspection_for(symptom.code);
    // The rest are faults of the project's own files, about which the machine tells nothing.
    if (inspect == nullptr) continue;
    Advice advice;
    const SymptomContext context =
        stops_a_build ? with_toolkit(context_for(symptom), advice.observations) : context_for(symptom);
    inspect(context, advice);

    Finding& finding = diagnosis.findings[index];
    for (const std::string& observation : advice.observations) {
      if (!has(said, observation)) finding.details.push_back("here: " + observation);
      said.push_back(observation);
    }
    if (!advice.code.empty()) {
      finding.code = advice.code;
      finding.message = finding_kind(advice.code).summary;
    }
    if (!advice.remedy.empty()) finding.remedy = advice.remedy;
    if (index > 0) continue;
    const Rebuild rebuild = try_rebuilding(session, context, advice, failed);
    diagnosis.cure = advice.cure ? advice.cure : rebuild.cure;
    if (!rebuild.refusal) continue;
    finding.details.push_back("tried: " + rebuild.refusal->message);
    for (const std::string& line : rebuild.refusal->details) finding.details.push_back("  " + line);
    finding.remedy = advice.remedy.empty() ? rebuild.refusal->remedy : advice.remedy + "; " + rebuild.refusal->remedy;
  }
}

/// True when the machine's own faults account for the log.
bool take_named_parts(Session& session, const LogReport& report, const FailedCommand& failed, Diagnosis& diagnosis) {
  const bool has_symptom = !report.symptoms.empty();
  if (has_symptom && !start_inspections().contains(report.symptoms[0].code)) return false;
  if (report.other_failure && report.other_failure->clears_toolchain) return false;
  std::vector<PackageFault> faults = faults_of_named_parts(session, report);
  // Beside another failure, only what is sure to fail is worth telling.
  if (!has_symptom && report.other_failure)
    std::erase_if(faults, [](const PackageFault& fault) { return fault.finding.severity != Severity::error; });
  if (faults.empty()) return false;
  if (faults[0].start_cures)
    diagnosis.cure = cure_by_start(session, failed,
                                   "with its library path, every library and symbol that the package needs is found");
  std::vector<Finding> findings = mapped(faults, &PackageFault::finding);
  if (has_symptom) {
    // The machine shows the cause behind the message.
    findings[0].details.insert(findings[0].details.begin(), report.symptoms[0].quotation());
    diagnosis.findings[0] = findings[0];
    findings.erase(findings.begin());
  }
  append(diagnosis.findings, findings);
  return true;
}

/// A complaint about a library that the loader indeed cannot find, in words that no rule knows.
std::optional<Symptom> unknown_complaint(Machine& machine, const LogReport& report) {
  const Strings& names = report.mentions.libraries;
  if (names.empty() || (report.other_failure && report.other_failure->clears_toolchain)) return std::nullopt;
  const Loader loader(machine);
  for (const std::string& name : names) {
    if (!loader.find(name, machine.path_list(library_path_variable())).empty()) return std::nullopt;
  }
  return Symptom{.code = code::runtime_lib_not_found, .line = joined(names, ", "), .file = "the log names"};
}

}  // namespace

Diagnosis diagnose(const LogReport& report) {
  Diagnosis diagnosis{findings_of(report), std::nullopt, report.symptoms};
  for (size_t index = 0; index < report.symptoms.size(); ++index) {
    if (std::string remedy = remedy_from_log(report.symptoms[index], report.mentions); !remedy.empty())
      diagnosis.findings[index].remedy = std::move(remedy);
  }
  return diagnosis;
}

Diagnosis diagnose(Session& session, const LogReport& report, const FailedCommand& failed) {
  Diagnosis diagnosis = diagnose(report);
  try {
    if (take_named_parts(session, report, failed, diagnosis)) return diagnosis;
    if (!report.symptoms.empty()) {
      inspect_machine(session, report, failed, diagnosis);
    } else if (const auto symptom = unknown_complaint(session.machine(), report)) {
      const LogReport fuller{{*symptom}, std::nullopt, report.mentions};
      diagnosis = diagnose(fuller);
      inspect_machine(session, fuller, failed, diagnosis);
    }
  } catch (const Error& error) {
    // What the log tells still holds when, say, the disk is too full for a trial.
    diagnosis.findings.push_back(error.finding());
    diagnosis.findings.back().severity = Severity::note;
  }
  return diagnosis;
}

FailedCommand configure_afresh(const Path& folder) {
  const BuildSystem* system = build_system_of(folder);
  return {system == nullptr ? "" : system->fresh_configure(folder)};
}

}  // namespace cudapick
