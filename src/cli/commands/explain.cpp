#include "builds/build_system.hpp"
#include "catalog/findings.hpp"
#include "cli/command.hpp"
#include "cli/diagnosis_text.hpp"
#include "codec/json.hpp"
#include "explain/diagnosis.hpp"
#include "explain/troubleshooting.hpp"
#include "logs/files.hpp"
#include "logs/reader.hpp"
#include "util/pattern.hpp"

namespace cudapick::cli {
namespace {

constexpr size_t k_page_width = 100;

std::string paragraph(const std::string& text) {
  Strings lines = {""};
  for (const std::string& word : split(text, " ")) {
    if (lines.back().size() + word.size() >= k_page_width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return joined(lines, "\n") + "\n";
}

Json entry_json(const FindingKind& entry) {
  return {{"code", entry.code},
          {"summary", entry.summary},
          {"explanation", entry.explanation},
          {"remedy", entry.remedy},
          {"avoid", entry.avoid}};
}

void print_entries(Invocation& invocation, const std::vector<FindingKind>& entries) {
  Console& console = invocation.console;

  if (invocation.has("json")) {
    console.answer(json_text({{"schema", 1}, {"findings", Json::array()}, {"entries", mapped(entries, entry_json)}}) +
                   "\n");
  } else if (invocation.has("list")) {
    const auto rows = mapped(entries, [](const FindingKind& entry) { return Strings{entry.code, entry.summary}; });
    console.answer(joined(aligned(rows), "\n") + "\n");
  } else {
    const FindingKind& entry = entries.at(0);
    console.answer(formatted("{}: {}\n\n{}\n{}{}", console.paint(Stream::output, Style::bold, entry.code.name()),
                             entry.summary, paragraph(entry.explanation),
                             paragraph(formatted("Remedy: {}.", entry.remedy)),
                             entry.avoid.empty() ? "" : paragraph(formatted("Avoid: {}.", entry.avoid))));
  }
}

Json symptom_json(const Symptom& symptom) {
  return {{"text", symptom.line}, {"line", symptom.line_number}, {"file", symptom.file}, {"facts", symptom.facts}};
}

std::string diagnosis_json(const LogReport& report, const Diagnosis& diagnosis) {
  Json findings = diagnosis.findings;
  for (size_t index = 0; index < diagnosis.symptoms.size(); ++index)
    findings.at(index)["evidence"] = symptom_json(diagnosis.symptoms[index]);
  const auto& cure = diagnosis.cure;
  const auto& other = report.other_failure;
  return json_text({{"schema", 1},
                    {"findings", findings},
                    {"cure", cure ? Json{{"command", cure->command}, {"proof", cure->proof}} : Json()},
                    {"other_failure",
                     other ? Json{{"message", other->phrase}, {"evidence", symptom_json(*other)}} : Json()}}) +
         "\n";
}

/// Also as it stands in a finding: `error[gcc-too-new]:`.
std::string as_code(const std::string& operand) {
  static const Pattern k_label(R"((?:error|warning|note)?\[(.*)\]:?)");
  const std::string code = replaced(lowercase(cleaned(operand)), "_", "-");
  return k_label.match(code).value_or(Strings{code})[0];
}

LogReport read_operand(const std::string& operand) {
  const FileType type = operand == "-" ? FileType::other : file_status(operand).type;
  if (type == FileType::folder) return read_build_folder_logs(operand);
  if (type != FileType::missing) return read_log_file(operand);
  // A message pasted in place of a file's name.
  if (LogReport report = read_log_text(operand);
      contains(operand, " ") &&
      (!report.symptoms.empty() || report.other_failure || !report.mentions.libraries.empty()))
    return report;

  throw Error::bad_input(
      formatted("`{}` is not a file, a folder, a finding's code or a known message", operand),
      remedy_for_slip(as_code(operand),
                      mapped(finding_kinds(), [](const FindingKind& kind) { return std::string(kind.code); }),
                      "check the path; `cudapick explain --list` shows the codes"));
}

int explain(Invocation& invocation) {
  Console& console = invocation.console;
  if (invocation.has("markdown")) {
    console.answer(troubleshooting_page());
    return 0;
  }
  if (invocation.has("list")) {
    print_entries(invocation, finding_kinds());
    return 0;
  }
  if (invocation.operands.empty() && is_terminal(Stream::input))
    throw Error::bad_input("`explain` needs a log, a build folder or a code",
                           "write `make 2>&1 | cudapick explain -`, or paste the text after `cudapick explain -`");
  const std::string operand = invocation.operands.empty() ? "-" : invocation.operands[0];
  const FileType type = file_status(operand).type;
  if (type == FileType::missing && find_finding_kind(Code(as_code(operand))) != nullptr) {
    print_entries(invocation, {finding_kind(Code(as_code(operand)))});
    return 0;
  }
  if (operand == "-" && is_terminal(Stream::input))
    console.say(k_on_windows ? "Paste the log, then press Ctrl-Z and Enter." : "Paste the log, then press Ctrl-D.");

  const LogReport report = read_operand(operand);
  Diagnosis diagnosis = diagnose(report);
  if (!invocation.has("log-only")) {
    Session session = invocation.session();
    diagnosis = diagnose(session, report, type == FileType::folder ? configure_afresh(operand) : FailedCommand{});
  }
  console.answer(invocation.has("json") ? diagnosis_json(report, diagnosis)
                                        : describe(report, diagnosis, console, Stream::output));
  return 0;
}

const Registration k_explain({
    .name = "explain",
    .order = 42,
    .summary = "Say why a build or a start failed, and what cures it on this machine",
    .operands = "LOG|-|BUILD_DIR|CODE",
    .most_operands = 1,
    .picks = true,
    .options = {{"--log-only", "", "Leave this machine out, as for a log from another"},
                {"--list", "", "List the codes of all findings"},
                {"--markdown", "", "Print all codes' entries as one page"},
                json_option()},
    .examples = {{"make 2>&1 | cudapick explain -", "the cause, and a command that is proved to work"},
                 {"cudapick explain build", "read CMake's own logs after a failed configure"},
                 {"cudapick explain --log-only ci.log", "a log from another machine"},
                 {"cudapick explain gcc-too-new", "what a code means"}},
    .run = explain,
});

}  // namespace
}  // namespace cudapick::cli
