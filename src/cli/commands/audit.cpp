#include "audit/audit.hpp"

#include "audit/gpu_support.hpp"
#include "audit/target_check.hpp"
#include "catalog/findings.hpp"
#include "cli/command.hpp"
#include "codec/json.hpp"
#include "session/snapshot.hpp"

namespace cudapick::cli {
namespace {

constexpr size_t k_most_binaries_shown = 10;

Json path_or_null(const Path& path) { return path.empty() ? Json() : Json(path); }

std::string kind_name(const AuditReport& report) {
  constexpr std::array k_names = {"folder", "binary", "wheel"};
  return report.system != nullptr ? report.system->name() : k_names.at(static_cast<size_t>(report.kind));
}

Json binary_json(const BinaryReport& binary) {
  const auto load_json = [](const Dependency& one) {
    return Json{{"name", one.name}, {"file", path_or_null(one.file)}};
  };
  return {{"file", binary.file},
          {"toolkits", mapped(binary.code.toolkits, &Version::text)},
          {"host_compilers", binary.compilers},
          {"sass", image_names(binary.code, false)},
          {"ptx", image_names(binary.code, true)},
          {"needs", binary.elf.needed},
          {"loads", mapped(binary.loads, load_json)},
          {"runs_on", binary.runs_on}};
}

std::string as_json(const AuditReport& report) {
  const auto version_json = [](const Version& version) { return version.known() ? Json(version.text()) : Json(); };
  Json parts = Json::array();
  for (const auto& [one, file] : report.ingredients) {
    parts.push_back({{"role", title(one.role)},
                     {"name", one.name},
                     {"path", path_or_null(one.path)},
                     {"cuda", version_json(one.cuda)},
                     {"version", version_json(one.version)}});
  }
  return json_text({{"schema", 1},
                    {"subject", report.subject},
                    {"kind", kind_name(report)},
                    {"parts", parts},
                    {"binaries", mapped(report.binaries, binary_json)},
                    {"not_checked", report.not_checked},
                    {"findings", report.findings}}) +
         "\n";
}

std::vector<Strings> rows_of(const BinaryReport& binary, bool has_gpu) {
  const auto or_none = [](const Strings& names) { return names.empty() ? "none" : joined(names, ", "); };
  std::vector<Strings> rows;
  if (!binary.code.toolkits.empty())
    rows.push_back({"toolkit", "CUDA " + listed(mapped(binary.code.toolkits, &Version::text), "and")});
  if (!binary.compilers.empty()) rows.push_back({"host", joined(binary.compilers, ", ")});
  append(rows, {{"SASS", or_none(image_names(binary.code, false))}, {"PTX", or_none(image_names(binary.code, true))}});
  for (const auto& [name, file] : binary.loads)
    rows.push_back({"loads", formatted("{} => {}", name, file.empty() ? "not found" : file.string())});
  for (const std::string& gpu : binary.runs_on) rows.push_back({"runs on", gpu});
  if (!has_gpu && !binary.code.modules.empty()) rows.push_back({"runs on", "not checked: no GPU is visible"});
  return rows;
}

void print(const AuditReport& report, bool has_gpu, Console& console) {
  const auto section = [&](const Path& heading, const std::vector<Strings>& rows) {
    console.answer(formatted("{}\n  {}\n", console.paint(Stream::output, Style::bold, heading.string()),
                             Console::printable(joined(aligned(rows), "\n  "))));
  };
  std::vector<Strings> parts;
  for (const auto& [one, file] : report.ingredients) parts.push_back({title(one.role), title(one), one.path.string()});
  if (!parts.empty() && report.kind == Subject::folder) section(report.subject, parts);
  for (size_t i = 0; i < std::min(report.binaries.size(), k_most_binaries_shown); ++i)
    section(report.binaries[i].file, rows_of(report.binaries[i], has_gpu));
  if (report.binaries.size() > k_most_binaries_shown)
    console.answer(
        formatted("and {} more binaries, which --json lists\n", report.binaries.size() - k_most_binaries_shown));
  if (!report.not_checked.empty()) {
    console.answer(
        formatted("Not checked: {}. `cudapick run` sees what a build uses.\n", joined(report.not_checked, "; ")));
  }
  for (const Finding& finding : report.findings) console.answer(console.describe(finding, Stream::output));
  if (!report.findings.empty()) return;
  const bool has_cuda =
      !report.ingredients.empty() ||
      std::ranges::any_of(report.binaries, [](const BinaryReport& one) { return !one.code.modules.empty(); });
  console.answer(
      console.paint(Stream::output, Style::good, has_cuda ? "No problems found." : "No trace of CUDA was found.") +
      "\n");
}

int audit_command(Invocation& invocation) {
  Session session = invocation.session();
  AuditContext context{session.machine(), session.needs()};
  context.installed = session.inventory();
  const std::vector<Target>& targets = session.needs().targets;
  if (invocation.has("from")) {
    context.target = read_snapshot(invocation.value("from"));
  } else if (!targets.empty()) {
    context.target = Inventory{};
  } else {
    context.target = context.installed;
    // As this shell has it, with any hand-over still on.
    context.library_path =
        mapped(split(value_of(process_environment(), library_path_variable()), k_on_windows ? ";" : ":;"),
               [](const std::string& entry) { return tidy_path(k_on_windows ? cleaned(entry) : entry); });
  }
  const bool has_gpu = !targets.empty() || (context.target->driver && !context.target->driver->gpus.empty());
  AuditReport report = audit(context, invocation.operands[0]);
  hold_against_targets(session.machine(), report, targets);
  invocation.has("json") ? invocation.console.answer(as_json(report)) : print(report, has_gpu, invocation.console);
  return has_error(report.findings) ? 1 : 0;
}

const Registration k_audit({
    .name = "audit",
    .order = 58,
    .summary = "Show what really went into a build, and whether it will start and run here",
    .operands = "BUILD_DIR|BINARY",
    .fewest_operands = 1,
    .most_operands = 1,
    .picks = true,
    .options = {json_option(), {"--from", "FILE", "Ask whether it runs on a snapshot's GPU and driver"}},
    .examples = {{"cudapick audit build", "did the build mix toolkits?"},
                 {"cudapick audit --cuda 12.4 build", "and is it the one that was wanted?"},
                 {"cudapick audit build/app", "its toolkit, GPU code and libraries"},
                 {"cudapick audit --from server.json dist/app.whl", "will it run over there?"}},
    .run = audit_command,
});

}  // namespace
}  // namespace cudapick::cli
