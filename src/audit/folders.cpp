#include <fstream>

#include "audit/binaries.hpp"
#include "audit/folder_contents.hpp"
#include "audit/linked_objects.hpp"
#include "builds/graph/loose_files.hpp"
#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// The header or library that an entry of CMake's cache stands for, if it is CUDA's.
Path cuda_file_in_entry(const std::string& name, const std::string& value) {
  if (!Path(value).is_absolute() || contains(value, ";")) return {};
  if (is_library_name(value)) return cuda_library_name(Path(value).filename().string()).empty() ? "" : value;
  const std::string subject = lowercase(name);
  if (!contains(subject, "include")) return {};
  for (const LibraryKind& kind : library_kinds()) {
    if (kind.is_separate && contains(subject, kind.name)) return Path(value) / kind.headers[0];
  }
  const bool is_toolkits = subject.starts_with("cudatoolkit_") || subject.starts_with("cuda_toolkit_");
  return is_toolkits ? Path(value) / "cuda_runtime_api.h" : Path();
}

class FolderAudit {
 public:
  FolderAudit(AuditContext& context, AuditReport& report, BuildGraph graph)
      : m_context(context),
        m_report(report),
        m_build(report.system != nullptr ? report.system->read_folder(report.subject)
                                         : BuildFolder{report.subject, true}),
        m_graph(std::move(graph)),
        m_judge(context, report, m_build.own),
        m_contents(context, m_judge.identifier(), m_build, m_graph) {}

  void run(const Strings& outputs) {
    check_nvcc();
    for (const std::string& output : outputs) m_contents.of(output);
    std::set<Ingredients> judged;
    for (const std::string& output : outputs) {
      const Ingredients& ingredients = m_contents.of(output);
      // A build system tells what went into its static libraries.
      const bool is_told = is_object_name(output) || (m_report.system != nullptr && output.ends_with(".a"));
      const bool may_look_into = m_context.target && !is_told;
      auto binary = may_look_into ? read_binary(m_build.folder / output) : std::nullopt;
      if (binary && (uses_cuda(*binary) || !ingredients.empty())) {
        m_judge.judge(std::move(*binary), ingredients);
      } else if (!m_contents.is_input(output) && !ingredients.empty() && judged.insert(ingredients).second) {
        m_judge.judge(ingredients, m_build.folder / output);
      }
    }
    if (!m_context.built_since_ns) check_cache(m_report.ingredients.empty());
  }

 private:
  void check_nvcc() {
    if (!m_build.nvcc.is_absolute()) return;
    const Version now = m_judge.identifier().release_of_nvcc(m_build.nvcc);
    if (now.known() && m_build.release.known() && now != m_build.release) {
      m_report.add({code::stale_build_folder, m_context.built_since_ns ? Severity::warning : Severity::error,
                    formatted("the folder was configured with CUDA {}, but {} is now CUDA {}", m_build.release,
                              m_build.nvcc, now),
                    "start afresh: " + m_build.fresh_start});
      // Its objects may be of either release.
      m_build.generated_ns = m_context.built_since_ns.value_or(INT64_MAX);
    }
    if (now.known()) m_build.release = now;
  }

  /// A library whose headers went in, and which no link has named yet: it is the cache's that will follow them.
  void check_unlinked(const Path& file) {
    const std::string name = cuda_library_name(file.filename().string());
    const auto is_there = [&](Role role) {
      return std::ranges::any_of(m_report.ingredients,
                                 [&](const auto& one) { return one.first.name == name && one.first.role == role; });
    };
    if (!is_separate_library(name) || !is_there(Role::headers) || is_there(Role::linked)) return;
    const auto library = m_judge.identifier().library(file, Role::linked);
    if (!library) return;
    Ingredients all = m_report.ingredients;
    all[*library];
    m_judge.judge(all, {});
  }

  /// Entries that nothing was built with are harmless, so they are compared only where they are all there is.
  void check_cache(bool is_unbuilt) {
    Strings gone;
    Ingredients named;
    if (m_build.nvcc.is_absolute() && !m_context.machine.exists(m_build.nvcc))
      gone.push_back(formatted("the compiler is {}", m_build.nvcc));
    if (m_build.release.known()) named[{Role::compiler, "nvcc", m_build.nvcc, m_build.release}];
    for (const auto& [name, value] : m_build.cache) {
      const Path file = cuda_file_in_entry(name, value);
      if (file.empty() || lies_under(file, m_build.folder)) continue;
      if (!m_context.machine.exists(value)) gone.push_back(formatted("{} is {}", name, value));
      if (!is_unbuilt) {
        if (is_library_name(value)) check_unlinked(file);
        continue;
      }
      const auto one =
          is_library_name(value) ? m_judge.identifier().library(file, Role::linked) : m_judge.identifier().header(file);
      if (one && (one->name == "cuda" || is_separate_library(one->name))) named[*one];
    }
    if (gone.empty()) gone = mapped(m_contents.gone(), [](const Path& file) { return formatted("it used {}", file); });
    if (!gone.empty()) {
      gone.resize(std::min<size_t>(gone.size(), 6));
      m_report.add({code::stale_cuda_path, Severity::error, "the folder names CUDA files that have been removed",
                    m_build.fresh_start.empty() ? "rebuild from clean" : "start afresh: " + m_build.fresh_start, gone});
    }
    if (!is_unbuilt || named.empty()) return;
    m_report.add({code::nothing_built, Severity::note,
                  "no object with CUDA in it was found, so only the folder's settings were compared"});
    m_judge.judge(named, {});
  }

  AuditContext& m_context;
  AuditReport& m_report;
  BuildFolder m_build;
  BuildGraph m_graph;
  BinaryJudge m_judge;
  FolderContents m_contents;
};

/// How far the clock that stamps a folder's files is ahead of this machine's. A file server has its own.
int64_t clock_lead_ns(const Path& folder) {
  const Path probe = folder / formatted(".cudapick-clock-{}", digest(host_name()).substr(0, 8));
  std::ofstream(probe) << '\n';
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const FileStatus status = file_status(probe);
  std::error_code ignored;
  std::filesystem::remove(probe, ignored);
  return status.type == FileType::file ? status.modified_ns - std::chrono::nanoseconds(now).count() : 0;
}

BuildGraph read_graph(const AuditContext& context, const AuditReport& report) {
  const Path& folder = report.subject;
  if (report.system == nullptr) {
    BuildGraph graph = read_loose_files(folder);
    find_linked_objects(graph);
    return graph;
  }
  const bool was_idle = is_file(folder / "build.ninja") &&
                        file_status(folder / ".ninja_log").modified_ns < context.built_since_ns.value_or(0);
  return was_idle ? BuildGraph() : report.system->read_graph(folder);
}

}  // namespace

AuditReport audit_folder(const AuditContext& given, const Path& folder) {
  AuditContext context = given;
  if (context.built_since_ns) *context.built_since_ns += clock_lead_ns(folder);
  AuditReport report{folder, Subject::folder, build_system_of(folder)};
  BuildGraph graph = read_graph(context, report);
  Strings outputs;
  for (const auto& [output, step] : graph) {
    const FileStatus status = file_status(folder / output);
    if (status.type == FileType::file && status.modified_ns >= context.built_since_ns.value_or(0))
      outputs.push_back(output);
  }
  if (outputs.empty() && report.system == nullptr) {
    throw Error::bad_input(
        formatted("{} is not a CMake or Meson build folder, and holds no objects or binaries", folder),
        "name the folder that the build wrote to");
  }
  if (outputs.empty() && context.built_since_ns) return report;
  std::ranges::sort(outputs);
  FolderAudit(context, report, std::move(graph)).run(outputs);
  // A binary tells only its compiler's release, which an object may have told with more.
  for (const Ingredient& one : mapped(report.ingredients, [](const auto& entry) { return entry.first; })) {
    if (one.role == Role::compiler && !one.path.empty()) report.ingredients.erase({one.role, one.name, {}, one.cuda});
  }
  return report;
}

}  // namespace cudapick
