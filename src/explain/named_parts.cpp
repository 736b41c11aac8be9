#include "explain/named_parts.hpp"

#include "catalog/codes.hpp"
#include "discover/driver.hpp"
#include "explain/log_advice.hpp"
#include "runtime/driver_faults.hpp"
#include "util/quoting.hpp"

namespace cudapick {

std::vector<PackageFault> faults_of_named_parts(Session& session, const LogReport& report) {
  Machine& machine = session.machine();
  const Mentions& mentions = report.mentions;
  const Strings libraries = report.symptoms.empty() ? mentions.libraries : libraries_of(report.symptoms[0], mentions);
  std::vector<Code> codes = mapped(report.symptoms, &Symptom::code);
  if (mentions.lacks_a_dll) codes.push_back(code::runtime_lib_not_found);
  std::vector<PackageFault> faults;
  if (!mentions.speaks_of_gpu && mentions.packages.empty() && libraries.empty()) return faults;

  const std::optional<Driver> driver = find_driver(machine);
  if (auto fault = mentions.speaks_of_gpu ? driver_fault(&machine, driver) : std::nullopt;
      fault && fault->severity != Severity::note)
    faults.push_back({std::move(*fault)});
  const bool is_about_python =
      mentions.is_from_python || !mentions.packages.empty() || !libraries.empty() || !codes.empty();
  const auto python = is_about_python ? find_python(machine, session.needs()) : std::nullopt;
  for (PackageFault& fault : python ? examine_python(machine, *python, driver).faults : std::vector<PackageFault>()) {
    const auto is_among = [&](const Strings& names) {
      return std::ranges::any_of(names, [&](const std::string& name) { return has(fault.subjects, name); });
    };
    // A note is about what may be meant, unless the log shows that it has just failed.
    const bool has_failed = is_among(libraries) || (has(codes, fault.finding.code) &&
                                                    (is_among(mentions.packages) || mentions.packages.empty()));
    if (!has_failed && (!is_among(mentions.packages) || fault.finding.severity == Severity::note)) continue;
    if (has_failed) fault.finding.severity = Severity::error;
    faults.push_back(std::move(fault));
  }
  const auto weight = [&](const PackageFault& fault) {
    return std::pair(has(codes, fault.finding.code), fault.finding.severity);
  };
  std::ranges::stable_sort(faults, std::greater(), weight);
  return faults;
}

Cure cure_by_start(Session& session, const FailedCommand& failed, const std::string& proof) {
  Strings words = {"cudapick", "start"};
  if (const auto python = find_python(session.machine(), session.needs());
      python && (python->found_by == ".venv" || session.needs().python))
    append(words, {"--python", python->folder.string()});
  return {formatted("{} -- {}", sh_command(words), failed.line.empty() ? "YOUR_PROGRAM" : failed.line), proof};
}

}  // namespace cudapick
