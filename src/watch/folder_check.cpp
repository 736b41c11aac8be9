#include "watch/folder_check.hpp"

#include "catalog/codes.hpp"

namespace cudapick {

// A folder that cannot be audited is no reason to fail its build.
std::vector<Finding> check_folder(const AuditContext& context, const Path& folder, std::vector<Path>& wrong_files) try {
  const AuditReport report = audit_folder(context, folder);
  for (size_t index = 0; index < report.affected.size(); ++index) {
    if (report.findings[index].severity != Severity::error) continue;
    for (const Path& file : report.affected[index]) wrong_files.push_back(folder / file);
  }
  std::vector<Finding> findings = report.findings;
  // The pick has said so already.
  std::erase_if(findings, [](const Finding& finding) { return finding.code == code::pin_overruled; });
  for (Finding& finding : findings) {
    finding.message = formatted("in {}, {}", folder, finding.message);
    if (finding.code == code::pin_not_followed)
      finding.remedy = "configure a new folder; if this stays, the project or its flags name the other one";
  }
  return findings;
} catch (const std::exception& error) {
  return {{code::internal_error, Severity::warning, formatted("the audit did not finish: {}", error.what())}};
}

}  // namespace cudapick
