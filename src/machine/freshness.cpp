#include "machine/freshness.hpp"

#include <atomic>
#include <unordered_map>

#include "os/system.hpp"
#include "os/windows/registry.hpp"
#include "util/parallel.hpp"

namespace cudapick {
namespace {

/// Fewer are asked sooner than a thread starts.
constexpr size_t k_batch_size = 512;

std::string question_about(Question question, const Path& path) { return static_cast<char>(question) + path.string(); }

bool is_missing(const Path& path) { return file_status(path).type == FileType::missing; }

/// `real_path`, with one call for each step that no earlier path has taken.
class RealPaths {
 public:
  const Path& of(const Path& path, int links_followed = 0) {
    if (const auto known = m_known.find(path.string()); known != m_known.end()) return known->second;
    Path real = resolve(path, links_followed);
    return m_known[path.string()] = std::move(real);
  }

 private:
  Path resolve(const Path& path, int links_followed) {
    constexpr int k_most_links = 8;
    if (k_on_windows || !path.is_absolute() || !path.has_filename() || links_followed > k_most_links)
      return real_path(path);
    const Path& folder = of(path.parent_path(), links_followed);
    if (folder.empty()) return {};
    Path step = folder / path.filename();
    std::error_code error;
    const Path target = std::filesystem::read_symlink(step, error);
    if (!error) return of(folder / target, links_followed + 1);
    if (error != std::errc::invalid_argument) return {};
    if (path.filename() == "..") return folder.parent_path();
    return path.filename() == "." ? folder : step;
  }

  std::unordered_map<std::string, Path> m_known;
};

std::string current_reply(const std::string& question, const Environment& environment, RealPaths& real_paths) {
  const std::string subject = question.substr(1);
  switch (static_cast<Question>(question[0])) {
    case Question::kind: return kind_reply(file_status(subject));
    case Question::stamp: return stamp_reply(file_status(subject));
    case Question::matching_names: {
      const size_t cut = subject.find('\n');
      return joined(matching_names(folder_names(subject.substr(cut + 1)), subject.substr(0, cut)), "/");
    }
    case Question::real_path: return real_paths.of(subject).string();
    case Question::link_target: return link_target(subject).string();
    case Question::contents: return digest(read_file(subject).value_or(""));
    case Question::variable: return variable_reply(environment, subject);
    case Question::registry:
      if constexpr (k_on_windows) return windows::registry_digest(windows::read_registry(subject));
      break;
    case Question::output: return output_reply(run_captured(probe_command(shell_words(subject), environment)));
  }
  return "?";
}

}  // namespace

Observations without_implied(const Observations& observations) {
  // Windows does not promise that a folder's times follow its entries.
  if constexpr (k_on_windows) return observations;
  const std::string no_kind = kind_reply({});
  const std::string no_stamp = stamp_reply({});
  const auto stamp_of = [&](const Path& path) {
    const auto found = observations.find(question_about(Question::stamp, path));
    return found == observations.end() ? no_stamp : found->second;
  };
  Observations fewer;
  const auto keep = [&](const std::string& question, const std::string& reply) {
    // Two replies that differ were given during a change, and the result must not be used again.
    if (const auto [entry, is_new] = fewer.emplace(question, reply); entry->second != reply) entry->second = "?";
  };
  for (const auto& [question, reply] : observations) {
    const bool is_kind = question[0] == static_cast<char>(Question::kind);
    const bool is_stamp = question[0] == static_cast<char>(Question::stamp);
    Path path = is_kind || is_stamp ? question.substr(1) : "";
    if (path.is_absolute() && reply == (is_kind ? no_kind : no_stamp) && is_missing(path)) {
      // Nothing appears below a missing folder, nor in one whose stamp stays. A dangling link may come alive.
      while (stamp_of(path.parent_path()) == no_stamp && is_missing(path.parent_path())) path = path.parent_path();
      if (stamp_of(path.parent_path()) == no_stamp || !link_target(path).empty())
        keep(question_about(Question::kind, path), no_kind);
      continue;
    }
    if (is_kind && stamp_of(path) != no_stamp) {
      // A new type or mode changes the stamp.
      const FileStatus status = file_status(path);
      if (stamp_reply(status) == stamp_of(path) && kind_reply(status) == reply) continue;
    }
    keep(question, reply);
  }
  return fewer;
}

std::optional<std::string> first_changed(const Observations& observations, const Environment& environment) {
  using Asked = std::vector<const Observations::value_type*>;
  std::vector<Asked> batches(1);
  Asked programs;
  for (const auto& observation : observations) {
    if (batches.back().size() == k_batch_size) batches.emplace_back();
    (observation.first[0] == static_cast<char>(Question::output) ? programs : batches.back()).push_back(&observation);
  }
  std::atomic<const std::string*> changed = nullptr;
  const auto ask = [&](const Asked& batch) {
    RealPaths real_paths;
    for (const auto* observation : batch) {
      if (changed == nullptr && current_reply(observation->first, environment, real_paths) != observation->second)
        changed = &observation->first;
    }
  };
  for_each_in_parallel(batches.size(), [&](size_t index) { ask(batches[index]); });
  // Last, since a program that has been replaced, or is no longer trusted, must not be run.
  ask(programs);
  return changed == nullptr ? std::nullopt : std::optional(*changed);
}

}  // namespace cudapick
