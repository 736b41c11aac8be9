#include "install/installer.hpp"

#include <future>

#include "catalog/codes.hpp"
#include "discover/additions.hpp"
#include "handover/activation.hpp"
#include "install/store.hpp"
#include "machine/cache.hpp"
#include "os/folders.hpp"
#include "session/framework.hpp"

namespace cudapick {
namespace {

/// A toolkit's own files may show that it needs another compiler than was expected, and that one may fail its trial.
constexpr int k_most_rounds = 3;

bool uses(const Toolchain& toolchain, const Path& prefix) {
  std::vector<Path> places = mapped(toolchain.libraries, &Library::prefix);
  append(places, mapped(toolchain.toolkit.components, &Library::prefix));
  append(places, {toolchain.toolkit.root, toolchain.toolkit.cudart, toolchain.host.cxx});
  return std::ranges::any_of(places,
                             [&](const Path& place) { return lies_under(real_path(place), real_path(prefix)); });
}

/// Among the cache's entries, so that `cache clean` removes it.
Path downloads_folder(const Environment& environment) {
  const Path cache = cache_folder(environment);
  return (cache.empty() ? data_folder(environment) : entries_folder(cache)) / "package.downloads";
}

/// conda's index stays.
void drop_downloads(const Path& downloads) {
  std::error_code ignored;
  for (const std::string& name : folder_names(downloads)) {
    if (name != "cache") std::filesystem::remove_all(downloads / name, ignored);
  }
}

std::string store_name(const Offer& offer) {
  const Wanted& part = offer.part;
  if (part.is_addition() || part.kind == Wanted::Kind::cross_runtime) return addition_name(part.name, part.release);
  if (!part.processor.empty()) return formatted("{}-{}-{}", part.name, offer.version, part.processor);
  const std::string name = formatted("{}-{}", part.name, offer.version);
  return part.kind == Wanted::Kind::library ? formatted("{}-cuda{}", name, part.release.major()) : name;
}

class Installer {
 public:
  Installer(const Request& asked, SessionOptions options, InstallGoal goal, const InstallHooks& hooks)
      : m_asked(asked), m_options(std::move(options)), m_goal(goal), m_hooks(hooks), m_first(asked, m_options) {
    if (!m_options.progress) m_options.progress = [](const std::string&) {};
  }

  InstallOutcome run() {
    m_outcome.answer = m_first.pick();
    if (is_done()) return m_outcome;
    m_store = store_folder(m_first.machine().data_folder());
    m_downloads = downloads_folder(m_first.machine().environment());
    m_planner.emplace(find_package_managers(m_first.machine(), m_first.needs(), m_downloads), m_options.progress);
    bool lacks_plan = false;
    for (int round = 0; round < k_most_rounds && !m_outcome.was_stopped && !lacks_plan;) {
      const std::vector<Path> seen = finished_prefixes(m_store);
      Session session(m_asked, m_options);
      m_outcome.answer = session.pick();
      if (m_dropping.valid()) m_dropping.get();
      if (is_done()) break;
      std::optional<Plan> plan;
      Strings variables;
      for (const Needs& needs : with_framework(session.machine(), session.needs())) {
        const Shortfalls shortfalls = shortfalls_of(session, needs);
        variables = shortfalls.pinning_variables();
        plan = plan_for(shortfalls);
        if (plan) break;
      }
      if (!plan) {
        lacks_plan = m_outcome.answer.toolchain || m_planner->lacked_packages() || !set_aside(variables);
      } else if (!m_hooks.approve(*plan)) {
        m_outcome.was_stopped = true;
      } else if (take_store(seen)) {
        for (const Offer& offer : plan->offers) fetch(offer);
        // This waits for the disk, and the proof for the processor.
        m_dropping = std::async(std::launch::async, drop_downloads, m_downloads);
        if (++round == k_most_rounds) m_outcome.answer = Session(m_asked, m_options).pick();
      }
    }
    if (!m_outcome.was_stopped) conclude();
    return m_outcome;
  }

 private:
  [[nodiscard]] bool is_done() const {
    const Answer& answer = m_outcome.answer;
    if (lacks_components()) return false;
    if (answer.toolchain) {
      const bool has_new_host = std::ranges::any_of(
          m_fetched, [&](const Path& prefix) { return lies_under(answer.toolchain->host.cxx, prefix); });
      return answer.toolchain->verdict != Verdict::limited || (m_goal == InstallGoal::any_toolchain && !has_new_host);
    }
    // No package mends these.
    return std::ranges::any_of(answer.findings, [](const Finding& finding) {
      return finding.code == code::gpu_not_found || (finding.code == code::cross_compiler && !finding.asks_for_install);
    });
  }

  /// The toolchain works, but not for all that the framework's headers include.
  [[nodiscard]] bool lacks_components() const {
    return m_outcome.answer.toolchain && std::ranges::any_of(m_outcome.answer.findings, [](const Finding& finding) {
             return finding.code == code::math_libs_not_found && finding.asks_for_install;
           });
  }

  std::optional<Plan> plan_for(const Shortfalls& shortfalls) {
    Planner& planner = m_planner.value();
    const auto& found = m_outcome.answer.toolchain;
    if (!found) return planner.plan(shortfalls);
    return planner.first_available(lacks_components() ? shortfalls.with_installed_toolkits(false)
                                                      : shortfalls.with_better_host(found->toolkit));
  }

  [[nodiscard]] Shortfalls shortfalls_of(Session& session, const Needs& needs) const {
    Scope scope = Scope::whole_machine();
    scope.is_for_a_build = true;
    return {discover(session.machine(), needs, scope), needs, [this, &session](Toolchain& toolchain) {
              return prove(session.machine(), toolchain, session.needs().disabled, m_options.progress);
            }};
  }

  /// Goes on as if the next variable that pins a part were not set. False when there is none.
  bool set_aside(const Strings& variables) {
    if (m_goal != InstallGoal::sound_toolchain || variables.empty() || has(m_set_aside, variables[0])) return false;
    m_options.environment = deactivated(std::move(m_options.environment)).environment;
    m_options.environment.erase(variables[0]);
    m_set_aside.push_back(variables[0]);
    return true;
  }

  /// Takes back the variables that turn out not to have been in the way.
  void restore_harmless_variables() {
    if (m_set_aside.size() < 2) return;
    for (const std::string& name : Strings(m_set_aside)) {
      SessionOptions options = m_options;
      options.environment[name] = m_first.machine().variable(name);
      Answer answer = Session(m_asked, options).pick();
      if (!answer.toolchain) continue;
      m_options = std::move(options);
      m_outcome.answer = std::move(answer);
      std::erase(m_set_aside, name);
    }
  }

  /// False when another process has changed the store since the plan was made.
  bool take_store(const std::vector<Path>& seen) {
    if (m_change) return true;
    m_change.emplace(m_store, [this] { m_hooks.say("Waiting for another cudapick that is installing"); });
    return finished_prefixes(m_store) == seen;
  }

  void fetch(const Offer& offer) {
    const std::string title = formatted("{}, from {}", offer.title(), offer.manager->source());
    StoreChange& change = m_change.value();
    const Path prefix = change.begin(store_name(offer), formatted("{}\n{}\n", title, joined(offer.packages, "\n")));
    m_hooks.say(formatted("Installing {} with {}", offer.title(), offer.manager->name()));
    const auto start = std::chrono::steady_clock::now();
    const auto seconds = [&] { return (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1); };
    const uint64_t before = bytes_under(m_downloads);
    uint64_t most = before;
    auto job = std::async(std::launch::async, [&] { offer.manager->install(offer, prefix); });
    while (job.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
      most = std::max(most, bytes_under(m_downloads));
      m_options.progress(formatted("{} fetched and unpacked in {} s", megabytes(most - before), seconds()));
    }
    job.get();
    change.finish(prefix);
    m_planner.value().spend(offer);
    m_fetched.push_back(prefix);
    m_hooks.say(formatted("  {} in {} ({} s)", megabytes(bytes_under(prefix)), prefix, seconds()));
  }

  void conclude() {
    Answer& answer = m_outcome.answer;
    const Planner& planner = m_planner.value();
    if (!answer.toolchain) {
      if (!m_fetched.empty()) {
        append(answer.findings, planner.warnings());
        answer.findings.push_back({code::install_failed, Severity::error,
                                   "what was fetched did not give a working toolchain, so it was removed again",
                                   "ask for another release with `--cuda`, or another compiler with `--host`"});
      } else if (const auto obstacle = planner.obstacle()) {
        answer.findings.push_back(*obstacle);
      }
      // The refusal's advice is what has just been tried.
      Finding& refusal = answer.findings.front();
      if (refusal.asks_for_install && planner.obstacle()) refusal.remedy.clear();
      return;
    }
    restore_harmless_variables();
    for (const Path& prefix : m_fetched) {
      if (uses(*answer.toolchain, prefix)) {
        m_change.value().keep(prefix);
        m_outcome.prefixes.push_back(prefix);
      } else {
        m_hooks.say(formatted("Removing {} again: the toolchain does not use it", prefix.filename()));
      }
    }
    append(answer.findings, planner.warnings());
    if (answer.toolchain->verdict == Verdict::limited && m_goal == InstallGoal::sound_toolchain) {
      if (auto obstacle = planner.obstacle(); obstacle && obstacle->code != code::install_failed) {
        obstacle->severity = Severity::warning;
        answer.findings.push_back(*obstacle);
      }
    }
    if (!m_set_aside.empty()) {
      answer.findings.push_back({code::pin_hides_install, Severity::warning,
                                 formatted("builds will not get this toolchain while {} {} set",
                                           listed(m_set_aside, "and"), m_set_aside.size() == 1 ? "is" : "are"),
                                 formatted("`unset {}`", joined(m_set_aside, " "))});
    }
  }

  const Request& m_asked;
  SessionOptions m_options;
  InstallGoal m_goal;
  const InstallHooks& m_hooks;
  Session m_first;
  Path m_store;
  Path m_downloads;
  std::optional<Planner> m_planner;
  std::optional<StoreChange> m_change;
  /// It ends before `m_change` lets another process download.
  std::future<void> m_dropping;
  std::vector<Path> m_fetched;
  Strings m_set_aside;
  InstallOutcome m_outcome;
};

}  // namespace

InstallOutcome install_missing(const Request& asked, const SessionOptions& options, InstallGoal goal,
                               const InstallHooks& hooks) {
  InstallOutcome outcome = Installer(asked, options, goal, hooks).run();
  throw_if_interrupted();
  return outcome;
}

std::string megabytes(uint64_t bytes) { return formatted("{} MB", (bytes + 999'999) / 1'000'000); }

}  // namespace cudapick
