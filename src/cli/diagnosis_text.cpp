#include "cli/diagnosis_text.hpp"

namespace cudapick::cli {

std::string describe(const LogReport& report, const Diagnosis& diagnosis, const Console& console, Stream stream) {
  if (diagnosis.findings.empty()) return Console::printable(why_no_finding(report)) + "\n";
  Strings parts = mapped(diagnosis.findings, [&](const Finding& finding) { return console.describe(finding, stream); });
  if (const auto& other = report.other_failure)
    parts.push_back(Console::printable(formatted("Also, {}.\n  {}\n", other->phrase, other->quotation())));
  if (const auto& cure = diagnosis.cure) {
    const bool needs_fresh_folder = cure->needs_fresh_folder;
    parts.push_back(formatted("{} {}.{}\n  {}\n", console.paint(stream, Style::good, "Proved here:"),
                              Console::printable(cure->proof),
                              needs_fresh_folder ? "\nBuild with them, in a fresh build folder:" : "",
                              console.paint(stream, Style::bold, cure->command)));
  }
  return joined(parts, "\n");
}

}  // namespace cudapick::cli
