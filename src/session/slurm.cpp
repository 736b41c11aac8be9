#include "session/slurm.hpp"

#include <random>
#include <set>

#include "catalog/codes.hpp"
#include "machine/cache.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"
#include "request/targets.hpp"
#include "session/snapshot.hpp"
#include "util/parallel.hpp"

namespace cudapick {
namespace {

constexpr std::chrono::hours k_partition_lifetime(24);
constexpr int k_default_wait_seconds = 120;
constexpr int k_job_minutes = 1;
constexpr size_t k_most_node_kinds = 16;
constexpr const char* k_wait_variable = "CUDAPICK_SLURM_WAIT";

/// `gpu:a100:1,gpu:v100:1` for `gpu:a100:4(S:0-1),gpu:v100:2,shard:8`
std::string one_gpu_of_each_type(const std::string& resources) {
  static const Pattern k_gpu(R"(gpu(:[^:]*[^:\d][^:]*|:\d{3,}|)(?::no_consume)?(?::([1-9]\d*))?)");
  Strings wanted;
  for (const std::string& resource : split(resources, ",")) {
    if (const auto groups = k_gpu.match(resource)) add_once(wanted, formatted("gpu{}:1", groups->front()));
  }
  return joined(wanted, ",");
}

bool takes_jobs(const std::string& state) {
  // A star marks a node that does not answer.
  static const Pattern k_out_of_service(R"(^(down|drain|drng|fail|maint|futr|inval|unk)|\*$)");
  return !k_out_of_service.found_in(state);
}

std::vector<NodeKind> node_kinds_by(const std::vector<Strings>& rows, bool by_features) {
  std::map<std::string, NodeKind> by_make;
  for (const Strings& row : rows) {
    NodeKind& kind = by_make[by_features ? formatted("{}|{}|{}", row[1], row[2], row[3]) : row[1]];
    kind.gpus = one_gpu_of_each_type(row[1]);
    kind.nodes.push_back(row[0]);
    kind.is_up = kind.is_up || takes_jobs(row[4]);
  }
  std::vector<NodeKind> kinds = mapped(by_make, [](const auto& entry) { return entry.second; });
  const auto with_gpus = filtered(kinds, [](const NodeKind& kind) { return !kind.gpus.empty(); });
  return with_gpus.empty() ? kinds : with_gpus;
}

/// Inside a job, srun would start a step of that job. Our own settings would follow us to the node.
Environment slurm_environment(Environment environment) {
  static const Pattern k_dropped(R"(CUDAPICK_.*|CUDA_VISIBLE_DEVICES|SINFO_.*|SCANCEL_.*|SRUN_.*|SLURM_.*)");
  static const Pattern k_kept(R"(SLURM_(CONF|CONF_SERVER|CLUSTERS|ACCOUNT|QOS|RESERVATION|WCKEY|JWT))");
  std::erase_if(environment,
                [](const auto& entry) { return k_dropped.matches(entry.first) && !k_kept.matches(entry.first); });
  return environment;
}

class PartitionSurvey {
 public:
  PartitionSurvey(Machine& machine, std::string partition, const SessionOptions& options)
      : m_machine(machine),
        m_partition(std::move(partition)),
        m_options(options),
        m_wait_seconds(wait_seconds()),
        m_job_name(formatted("cudapick-{:08x}", std::random_device()())) {}

  Strings descriptions() {
    std::vector<NodeKind> kinds;
    for (const NodeKind& kind : list_kinds()) {
      if (kind.is_up) {
        kinds.push_back(kind);
      } else {
        announce(formatted("leaving out the nodes like {}, since none of them takes jobs now", kind.nodes[0]));
      }
    }
    if (kinds.empty()) fail("none of its nodes takes jobs now", "try again later");
    announce(formatted("submitting {} to the Slurm partition {}, to look at its GPUs; waiting at most {} s",
                       kinds.size() == 1 ? "a short job" : formatted("{} short jobs", kinds.size()), m_partition,
                       m_wait_seconds));
    std::vector<ProcessResult> results(kinds.size());
    for_each_in_parallel(kinds.size(), [&](size_t index) { results[index] = take_snapshot(kinds[index]); });
    if (has(mapped(results, &ProcessResult::ending), Ending::timed_out))
      run("scancel", {"--name=" + m_job_name}, std::chrono::seconds(10));

    Strings descriptions;
    for (size_t index = 0; index < kinds.size(); ++index) {
      const Target target = target_from(results[index], kinds[index]);
      if (!target.architectures.empty()) {
        add_once(descriptions, description_of(target));
      } else if (!kinds[index].gpus.empty()) {
        fail(formatted("the job on a node like {} saw no GPU", kinds[index].nodes[0]), "check that node's driver");
      }
    }
    if (descriptions.empty())
      fail("its nodes show no GPU", "name a partition of GPU nodes; `sinfo -o \"%P %G\"` lists them");
    return descriptions;
  }

 private:
  [[noreturn]] void fail(const std::string& problem, const std::string& remedy, Strings details = {}) const {
    details.resize(std::min<size_t>(details.size(), 6));
    throw Error({code::slurm_failed, Severity::error,
                 formatted("cannot look at the partition {}: {}", m_partition, problem),
                 remedy + "; or run `cudapick snapshot > FILE` in a job of your own, and give that file to --target",
                 std::move(details)});
  }

  void announce(const std::string& line) const {
    if (m_options.announce) m_options.announce(line);
  }

  [[nodiscard]] int wait_seconds() const {
    const std::string typed = cleaned(m_machine.variable(k_wait_variable));
    const int seconds = typed.empty() ? k_default_wait_seconds : parse_number(typed).value_or(0);
    if (seconds > 0) return seconds;
    throw Error::bad_input(formatted("{}={}: that is not a number of seconds", k_wait_variable, typed), "write 600");
  }

  ProcessResult run(const std::string& program, Strings arguments, std::chrono::seconds limit) {
    const Path file = m_machine.find_program(program);
    if (file.empty()) fail(formatted("`{}` is not on PATH", program), "run this on one of the cluster's login nodes");
    arguments.insert(arguments.begin(), file.string());
    return m_machine.run(
        Command{std::move(arguments), slurm_environment(m_machine.environment()), {}, limit, 32 << 20});
  }

  std::vector<NodeKind> list_kinds() {
    const ProcessResult listing =
        run("sinfo", {"--noheader", "--Node", "--partition=" + m_partition, "--format=%N|%G|%f|%c|%t"},
            std::chrono::seconds(std::min(m_wait_seconds, 30)));
    if (!listing.succeeded())
      fail("sinfo " + listing.how_it_ended(), "check that Slurm answers", lines_of(listing.errors));
    for (const std::string& line : lines_of(listing.output)) m_nodes.push_back(line.substr(0, line.find('|')));
    std::vector<NodeKind> kinds = parse_node_kinds(listing.output);
    if (kinds.empty())
      fail("there is no such partition, or it has no nodes", "`sinfo --summarize` lists the partitions");
    if (kinds.size() > k_most_node_kinds)
      fail(formatted("it has {} kinds of node, each of which would take a job", kinds.size()),
           "name a smaller partition");
    return kinds;
  }

  ProcessResult take_snapshot(const NodeKind& kind) {
    // In the root folder the snapshot meets no project file.
    Strings arguments = {"--partition=" + m_partition,
                         "--job-name=" + m_job_name,
                         "--nodes=1",
                         "--ntasks=1",
                         "--chdir=/",
                         formatted("--time={}", k_job_minutes),
                         formatted("--immediate={}", m_wait_seconds)};
    if (!kind.gpus.empty()) arguments.push_back("--gres=" + kind.gpus);
    // Whichever node of the kind is free first will do.
    const std::set<std::string> own(kind.nodes.begin(), kind.nodes.end());
    const Strings others = filtered(m_nodes, [&](const std::string& node) { return !own.contains(node); });
    if (!others.empty()) arguments.push_back("--exclude=" + joined(others, ","));
    append(arguments, {m_machine.program().string(), "snapshot"});
    const int running_seconds = std::min(60 * k_job_minutes, m_wait_seconds + 5);
    return run("srun", std::move(arguments), std::chrono::seconds(m_wait_seconds + running_seconds));
  }

  [[nodiscard]] Target target_from(const ProcessResult& result, const NodeKind& kind) const {
    const std::string job = formatted("the job for a node like {}", kind.nodes[0]);
    if (!result.succeeded()) {
      fail(formatted("{} {}", job, result.how_it_ended()),
           formatted("if the nodes are busy, raise {}; if jobs need an account, set SLURM_ACCOUNT; {} must lie in a "
                     "folder that the nodes share",
                     k_wait_variable, m_machine.program()),
           lines_of(result.errors));
    }
    // A site's prologue and epilogue may print around it.
    const std::string output = "\n" + result.output;
    const size_t start = std::min(output.find("\n{\n"), output.size());
    const size_t end = output.find("\n}", start);
    const std::string text = output.substr(start, end == std::string::npos ? end : end + 2 - start);
    return target_of(parse_snapshot(text, "the output of " + job), "slurm:" + m_partition);
  }

  Machine& m_machine;
  std::string m_partition;
  const SessionOptions& m_options;
  int m_wait_seconds;
  std::string m_job_name;
  Strings m_nodes;
};

}  // namespace

std::vector<NodeKind> parse_node_kinds(std::string_view listing) {
  static const Pattern k_sockets(R"(\([^)]*\))");
  std::vector<Strings> rows;
  for (const std::string& line : lines_of(listing)) {
    Strings row = split_exactly(trimmed(line), '|');
    if (row.size() != 5) continue;
    row[1] = k_sockets.replace_all(row[1], "");
    rows.push_back(std::move(row));
  }
  // Some sites put each rack or switch among the features.
  std::vector<NodeKind> kinds = node_kinds_by(rows, true);
  return kinds.size() <= k_most_node_kinds ? kinds : node_kinds_by(rows, false);
}

Strings describe_partition(Machine& machine, const std::string& partition, const SessionOptions& options) {
  static const Pattern k_name(R"(\w[\w.+-]{0,99})");
  if (!k_name.matches(partition)) {
    throw Error::bad_input(formatted("`slurm:{}` names no partition", partition),
                           "write `slurm:gpu`; `sinfo --summarize` lists the partitions");
  }
  // Clusters may share a home.
  const Path file =
      entries_folder(cache_folder(machine.environment())) /
      ("slurm-" +
       digest(
           joined({host_name(), machine.variable("SLURM_CONF"), machine.variable("SLURM_CLUSTERS"), partition}, "\n")));
  const auto now =
      std::chrono::duration_cast<std::chrono::minutes>(std::chrono::system_clock::now().time_since_epoch());
  if (const auto entry = options.cache_use == CacheUse::read_and_write ? load_entry(file) : std::nullopt) {
    const Strings lines = lines_of(entry->value);
    const std::chrono::minutes made(lines.size() < 2 ? 0 : parse_number(lines[0]).value_or(0));
    if (made <= now && now - made < k_partition_lifetime) return {lines.begin() + 1, lines.end()};
  }
  Strings descriptions = PartitionSurvey(machine, partition, options).descriptions();
  if (options.cache_use != CacheUse::none)
    save_entry(file, {.value = formatted("{}\n{}", now.count(), joined(descriptions, "\n"))});
  return descriptions;
}

}  // namespace cudapick
