#include "explain/diagnosis.hpp"

#include "builds/build_system.hpp"
#include "explain/rebuild.hpp"
#include "explain/reproduce.hpp"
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
  if (hides_its_cause(report.symptoms.at(0))) {
    Strings unused;
    LogReport fuller{reproduce(context_of(session.machine(), inventory, report.symptoms[0], unused))};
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
    const SymptomContext context = stops_a_build
                                       ? context_of(session.machine(), inventory, symptom, advice.observations)
                                       : SymptomContext{session.machine(), inventory, symptom};
    inspect(context, advice);

    Finding& finding = diagnosis.findings[index];
    for (const std::string& observation : advice.observations) {
      if (!has(said, observation)) finding.details.push_back("here: " + observation);
      said.push_back(observation);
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

}  // namespace

Diagnosis diagnose(const LogReport& report) { return {findings_of(report), std::nullopt, report.symptoms}; }

Diagnosis diagnose(Session& session, const LogReport& report, const FailedCommand& failed) {
  Diagnosis diagnosis = diagnose(report);
  if (report.symptoms.empty()) return diagnosis;
  try {
    inspect_machine(session, report, failed, diagnosis);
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
