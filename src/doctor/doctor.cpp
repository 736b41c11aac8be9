#include "doctor/doctor.hpp"

#include "resolve/choose.hpp"

namespace cudapick {
namespace {

std::vector<Repair> planned(const Examination& examination, decltype(Check::repairs) Check::*planner) {
  std::vector<Repair> repairs;
  for (const Check& check : doctor_checks()) {
    if (examination.machine != nullptr && check.*planner) append(repairs, (check.*planner)(examination));
  }
  return repairs;
}

}  // namespace

Examination examine(Session& session) {
  return {session.inventory(), session.needs(), session.pick(), &session.machine()};
}

Examination examine(Inventory snapshot, const Needs& needs) {
  Answer answer = choose(snapshot, needs, leave_unproved);
  return {std::move(snapshot), needs, std::move(answer)};
}

std::vector<Finding> diagnose_machine(const Examination& examination) {
  std::vector<Finding> findings;
  for (const Check& check : doctor_checks()) {
    for (Finding& finding : check.findings(examination)) {
      if (std::ranges::find(findings, finding.message, &Finding::message) == findings.end())
        findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  return findings;
}

std::vector<Repair> plan_repairs(const Examination& examination) { return planned(examination, &Check::repairs); }

std::vector<Repair> plan_undoings(const Examination& examination) { return planned(examination, &Check::undoings); }

}  // namespace cudapick
