#include "audit/audit.hpp"

#include "audit/binaries.hpp"
#include "os/archive.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"
#include "os/unpacking.hpp"

namespace cudapick {
namespace {

constexpr uint64_t k_most_unpacked_bytes = uint64_t{16} << 30;
constexpr size_t k_most_files_named = 3;

void audit_wheel(AuditContext& context, AuditReport& report) {
  const ScratchFolder scratch(context.machine.environment());
  const Path file = scratch.path() / "member";
  std::vector<BinaryReport> members;
  Strings bundled;
  const auto visit = [&](const std::string& name) {
    bundled.push_back(Path(name).filename().string());
    auto binary = read_binary(file);
    // A cubin by itself is an ELF file too, for no processor.
    if (!binary || !uses_cuda(*binary)) return;
    binary->file = name;
    members.push_back(std::move(*binary));
  };
  if constexpr (!k_on_windows) visit_zip_members(report.subject, {"\177ELF", file, k_most_unpacked_bytes, visit});
  // A wheel brings or asks for its own libraries, whichever toolkit this shell's variables name.
  AuditContext own = context;
  const auto drop_variables = [](auto& parts) {
    for (Part& part : parts) std::erase_if(part.origins, [](const Origin& one) { return one.rank == Rank::variable; });
  };
  drop_variables(own.installed.toolkits);
  drop_variables(own.installed.compilers);
  BinaryJudge judge(own, report);
  for (BinaryReport& binary : members) judge.judge(std::move(binary), {}, bundled);
}

}  // namespace

void AuditReport::add(Finding finding, const Path& file) {
  const Severity severity = finding.severity;
  auto same = std::ranges::find(findings, finding.message, &Finding::message);
  if (same == findings.end()) same = findings.insert(same, std::move(finding));
  same->severity = std::max(same->severity, severity);
  if (file.empty() || file == subject) return;
  affected.resize(findings.size());
  std::set<Path>& files = affected.at(static_cast<size_t>(same - findings.begin()));
  if (!files.insert(file).second) return;
  if (files.size() > k_most_files_named) return add_once(same->details, "and more");
  same->details.push_back(
      formatted("affects:  {}", lies_under(file, subject) ? file.lexically_relative(subject) : file));
}

AuditReport audit(AuditContext& context, const Path& subject) {
  const char* const k_takes = "name a build folder, a program, a library or a wheel";
  if (file_status(subject).type == FileType::folder) return audit_folder(context, tidy_path(subject));
  const auto start = read_file(subject, 8);
  if (!start) {
    const bool exists = file_status(subject).type != FileType::missing;
    throw Error::bad_input(formatted("{} {}", subject, exists ? "cannot be read" : "does not exist"), k_takes);
  }
  if (k_on_windows != start->starts_with("MZ")) {
    throw Error::bad_input(formatted("cannot look into {}: {}", subject,
                                     k_on_windows ? "on Windows only .exe, .dll and .pyd files are read"
                                                  : "Windows' binaries are read only on Windows"),
                           "audit the build folder instead");
  }
  if (*start == "!<thin>\n")
    throw Error::bad_input(formatted("{} is a thin archive, which only names its objects", subject),
                           "audit their folder");
  AuditReport report{tidy_path(subject), start->starts_with("PK") ? Subject::wheel : Subject::binary};
  if (report.kind == Subject::wheel) {
    audit_wheel(context, report);
    return report;
  }
  auto binary = read_binary(report.subject);
  if (!binary || (binary->elf.sections.empty() && !binary->is_static_library)) {
    const bool is_cut = start->starts_with("\177ELF") || *start == k_archive_magic || k_on_windows;
    throw Error::bad_input(
        formatted("{} {}", subject,
                  is_cut ? "is cut short, or has lost its section table" : "is not a program, a library or a wheel"),
        is_cut ? "copy or build it again" : k_takes);
  }
  BinaryJudge(context, report).judge(std::move(*binary), {});
  return report;
}

}  // namespace cudapick
