#include "doctor/doctor.hpp"

#include "catalog/findings.hpp"
#include "catalog/titles.hpp"
#include "cli/answer_json.hpp"
#include "cli/confirm.hpp"
#include "codec/json.hpp"
#include "model/names.hpp"
#include "session/snapshot.hpp"

namespace cudapick::cli {
namespace {

std::string counted(const std::vector<Finding>& findings) {
  Strings counts;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    const auto count = std::ranges::count(findings, severity, &Finding::severity);
    if (count > 0) counts.push_back(formatted("{} {}{}", count, name_of(severity), count > 1 ? "s" : ""));
  }
  return listed(counts, "and");
}

std::string summary(const Examination& examination, const std::vector<Finding>& findings, const Console& console) {
  const std::string faults = counted(findings);
  std::string text = faults.empty() ? console.paint(Stream::output, Style::good, "No problems found.")
                                    : console.paint(Stream::output, Style::bold, formatted("Found {}.", faults));
  const auto& toolchain = examination.answer.toolchain;
  if (!toolchain && !examination.only_runs()) return text + "\n";
  const auto& driver = examination.inventory.driver;
  const std::string gpus = !driver || driver->gpus.empty()
                               ? "no GPU is visible"
                               : "the GPU is " + listed(mapped(driver->gpus, &Gpu::name), "and");
  if (!toolchain)
    return text + Console::printable(formatted(" There is no toolchain, which only builds need; {}.\n", gpus));
  return text + Console::printable(formatted(" {} {} with {}; {}.\n", title(toolchain->toolkit),
                                             toolchain->verdict == Verdict::unproved ? "should build" : "builds",
                                             title(toolchain->host), gpus));
}

std::string package_table(const PythonReport& report, const Console& console) {
  if (report.packages.empty()) return "";
  std::vector<Strings> rows = {{"Package", "Version", "CUDA", "GPU code", "Libraries", "State"}};
  for (const PackageSummary& package : report.packages) {
    Strings row = {package.name,
                   package.version,
                   package.cuda,
                   package.gpu_code,
                   joined(package.sources, ", "),
                   package.fault.empty() ? "ok" : std::string(package.fault)};
    std::ranges::replace(row, "", "-");
    rows.push_back(std::move(row));
  }
  const std::string heading = formatted("Python {} in {}", report.python.version, report.python.folder);
  return formatted("{}\n  {}\n\n", console.paint(Stream::output, Style::bold, heading),
                   Console::printable(joined(aligned(rows), "\n  ")));
}

Json python_json(const PythonReport& report) {
  const auto package_json = [](const PackageSummary& package) {
    return Json{{"name", package.name},         {"version", package.version},
                {"cuda", package.cuda},         {"gpu_code", package.gpu_code},
                {"libraries", package.sources}, {"fault", package.fault.empty() ? Json() : Json(package.fault)}};
  };
  return {{"folder", report.python.folder},
          {"version", report.python.version},
          {"packages", mapped(report.packages, package_json)}};
}

int report(Invocation& invocation, const Examination& examination, const std::vector<Repair>& made) {
  Console& console = invocation.console;
  const std::vector<Finding> findings = diagnose_machine(examination);
  const std::vector<Repair> offered = plan_repairs(examination);
  if (invocation.has("json")) {
    const auto repair_json = [](const Repair& one) { return Json{{"summary", one.summary}, {"plan", one.plan}}; };
    Json json = Json::parse(answer_json({examination.answer.toolchain, findings}));
    json.erase("rejected");
    json["python"] = examination.python ? python_json(*examination.python) : Json();
    json["repairs"] = mapped(offered, repair_json);
    json["applied"] = mapped(made, repair_json);
    console.answer(json_text(json) + "\n");
    return has_error(findings) ? 1 : 0;
  }
  if (examination.python && !invocation.has("quiet")) console.answer(package_table(*examination.python, console));
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error || !invocation.has("quiet"))
      console.answer(console.describe(finding, Stream::output) + "\n");
  }
  console.answer(summary(examination, findings, console));
  if (const auto& toolchain = examination.answer.toolchain; examination.machine != nullptr && toolchain &&
                                                            toolchain->verdict == Verdict::unproved &&
                                                            !examination.asks_to_build)
    console.say("Nothing was compiled; `cudapick doctor --build` tries the toolchain too.");
  for (const Repair& repair : offered) console.say(Console::printable("`cudapick doctor --fix` can " + repair.summary));
  return has_error(findings) ? 1 : 0;
}

/// Shows the plan, and carries it out if the user agrees.
bool carry_out(Invocation& invocation, const std::vector<Repair>& repairs) {
  Console& console = invocation.console;
  std::string plan = "The plan:";
  for (const Repair& repair : repairs) {
    plan += "\n  " + repair.summary;
    for (const std::string& line : repair.plan) plan += "\n    " + line;
  }
  invocation.has("json") ? console.say(Console::printable(plan)) : console.answer(Console::printable(plan) + "\n");
  if (!confirm(invocation, "Make these changes?")) return false;
  for (const Repair& repair : repairs) repair.apply();
  return true;
}

int doctor(Invocation& invocation) {
  const bool fixes = invocation.has("fix");
  const bool undoes = invocation.has("undo");
  if (invocation.has("from")) {
    if (fixes || undoes) throw Error::bad_input("a snapshot cannot be repaired", "run this on the machine itself");
    return report(invocation, examine(read_snapshot(invocation.value("from")), parse_needs(invocation.request())), {});
  }
  Session session = invocation.session();
  const Examination examination = examine(session, invocation.has("build"));
  if (!fixes && !undoes) return report(invocation, examination, {});

  const std::vector<Repair> repairs = undoes ? plan_undoings(examination) : plan_repairs(examination);
  if (const auto& python = examination.python;
      fixes && repairs.empty() && python && !python->faults.empty() && python->python.found_by == ".venv") {
    invocation.console.say(Console::printable(
        formatted("To let --fix change {0}, activate it or add `--python {0}`.", python->python.folder)));
  } else if (repairs.empty()) {
    invocation.console.say(undoes ? "There is no repair to take back."
                                  : "There is nothing here that --fix can repair.");
  } else if (!carry_out(invocation, repairs)) {
    invocation.console.say("Nothing was changed.");
  } else {
    Session after = invocation.session();
    const int status = report(invocation, examine(after, invocation.has("build")), repairs);
    // Taking a repair back brings its fault back, as was asked.
    return undoes ? 0 : status;
  }
  return report(invocation, examination, {});
}

const Registration k_doctor({
    .name = "doctor",
    .order = 50,
    .summary = "Show what is wrong with this machine and its Python packages, and the repair",
    .picks = true,
    .options = {json_option(),
                from_option(),
                {"--build", "", "Compile a trial with the toolchain, even beside prebuilt CUDA packages"},
                {"--fix", "", "Show the repairs that cudapick can make itself, ask, and make them"},
                {"--undo", "", "Take back what --fix did"},
                yes_option()},
    .examples = {{"cudapick doctor", "check this machine"},
                 {"cudapick doctor --python .venv --fix", "repair that Python environment"},
                 {"cudapick doctor --with cudnn", "also require a cuDNN that fits"},
                 {"cudapick doctor --from report.json", "check the machine in a bug report"}},
    .run = doctor,
});

}  // namespace
}  // namespace cudapick::cli
