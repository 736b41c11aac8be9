#pragma once

#include "catalog/codes.hpp"
#include "util/text.hpp"

namespace cudapick {

/// What a finding's code stands for, whichever command reports it.
struct FindingKind {
  /// The heading that it is listed under.
  std::string section;
  Code code;
  /// One phrase, as a finding's message.
  std::string summary;
  std::string explanation;
  /// What helps on any machine.
  std::string remedy;
  /// Advice that is often given and does harm or nothing.
  std::string avoid;
};

/// The rows in findings/, and two for each separate library that has none there.
const std::vector<FindingKind>& finding_kinds();
const FindingKind* find_finding_kind(Code code);
/// For a code that is known to be valid.
const FindingKind& finding_kind(Code code);

inline bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::find(findings, Severity::error, &Finding::severity) != findings.end();
}

inline std::vector<Finding> errors_among(const std::vector<Finding>& findings) {
  return filtered(findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

}  // namespace cudapick
