#include "watch/watched_build.hpp"

#include "audit/audit.hpp"
#include "builds/cmake/arguments.hpp"
#include "builds/graph/loose_files.hpp"
#include "catalog/codes.hpp"
#include "os/descendants.hpp"
#include "os/system.hpp"
#include "watch/plain_build.hpp"

namespace cudapick {
namespace {

const Strings k_builders = {"ninja", "ninja-build", "samu", "make", "gmake"};

/// The folder that a build tool's own words name. It may be gone before anyone sees it at work.
Path named_folder(const Strings& words) {
  const std::string tool = Path(words[0]).stem().string();
  if (tool.starts_with("cmake")) {
    const CMakeArguments parsed = parse_cmake_arguments({words.begin() + 1, words.end()});
    return parsed.job == CMakeArguments::Job::build ? parsed.build_folder : Path();
  }
  if (tool != "meson" && !has(k_builders, tool)) return {};
  Path folder = ".";
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if ((word == "-C" || word == "--directory") && i + 1 < words.size()) {
      folder /= words[++i];
    } else if (word.starts_with("-C") || word.starts_with("--directory=")) {
      folder /= word.substr(word[1] == 'C' ? 2 : word.find('=') + 1);
    }
  }
  return folder;
}

/// Make may be started anywhere inside a CMake folder.
Path enclosing_build_folder(Path folder) {
  while (folder.has_relative_path() && build_system_of(folder) == nullptr) {
    if (file_status(folder / "cmake_install.cmake").type != FileType::file) return {};
    folder = folder.parent_path();
  }
  return folder.has_relative_path() ? folder : Path();
}

/// A folder that cannot be audited is no reason to fail its build.
std::vector<Finding> findings_in(AuditContext& context, const Toolchain& toolchain, const Command& command,
                                 const Path& folder) try {
  if (build_system_of(folder) == nullptr) {
    const auto finding = other_toolkit_in_plain_build(context, toolchain, command.arguments, folder);
    return finding ? std::vector{*finding} : std::vector<Finding>();
  }
  std::vector<Finding> findings = audit_folder(context, folder).findings;
  // The pick has said so already.
  std::erase_if(findings, [](const Finding& finding) { return finding.code == code::pin_overruled; });
  for (Finding& finding : findings) {
    if (finding.code == code::pin_not_followed)
      finding.remedy = "configure a new folder; if this stays, the project or its flags name the other one";
  }
  return findings;
} catch (const std::exception& error) {
  return {{code::internal_error, Severity::warning, formatted("the audit did not finish: {}", error.what())}};
}

/// The build folders that builders worked in, and the outermost of their other places.
std::vector<Path> folders_to_audit(const std::vector<Path>& places) {
  std::set<Path> generated;
  std::set<Path> plain;
  for (const Path& place : mapped(places, real_path)) {
    // CMake's own test projects are no concern.
    if (place.empty() || has(place, "CMakeFiles")) continue;
    const Path folder = enclosing_build_folder(place);
    folder.empty() ? plain.insert(place) : generated.insert(folder);
  }
  std::vector<Path> folders;
  for (const Path& folder : plain) {
    if (folders.empty() || !lies_under(folder, folders.back())) folders.push_back(folder);
  }
  append(folders, {generated.begin(), generated.end()});
  return folders;
}

}  // namespace

WatchedBuild run_and_audit(Session& session, const Toolchain& toolchain, const Command& command) {
  const std::string switched_off = lowercase(cleaned(value_of(command.environment, k_no_audit_variable)));
  if (!has(Strings{"", "0", "false", "no", "off"}, switched_off)) return {run_attached(command)};
  const auto start = std::chrono::system_clock::now().time_since_epoch();
  WatchedBuild build;
  std::vector<Path> places;
  if constexpr (k_on_windows) {
    build.result = run_attached(command);
  } else {
    DescendantWatch watch(k_builders);
    build.result = run_attached(command);
    places = watch.stop();
  }
  if (!build.result.succeeded()) return build;
  if (const Path named = named_folder(command.arguments); !named.empty()) places.push_back(named);

  for (const Path& folder : folders_to_audit(places)) {
    AuditContext context{.machine = session.machine(),
                         .needs = session.needs(),
                         .installed = {.toolkits = {toolchain.toolkit}, .libraries = toolchain.libraries},
                         .built_since_ns = std::chrono::nanoseconds(start).count()};
    for (Finding& finding : findings_in(context, toolchain, command, folder)) {
      finding.message = formatted("in {}, {}", folder, finding.message);
      if (finding.severity == Severity::error) finding.remedy += "; `run --no-audit` lets such a build pass";
      build.findings.push_back(std::move(finding));
    }
  }
  return build;
}

}  // namespace cudapick
