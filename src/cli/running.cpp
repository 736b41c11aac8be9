#include "cli/running.hpp"

#include <csignal>

#include "builds/assignments.hpp"
#include "builds/cmake/request.hpp"
#include "builds/named_folders.hpp"
#include "builds/python/python_build.hpp"
#include "catalog/codes.hpp"
#include "catalog/findings.hpp"
#include "cli/answer_json.hpp"
#include "cli/diagnosis_text.hpp"
#include "cli/launch.hpp"
#include "handover/handover.hpp"
#include "handover/shell.hpp"
#include "logs/live_output.hpp"
#include "os/programs.hpp"
#include "preload/names.hpp"
#include "resolve/cross.hpp"
#include "runtime/start.hpp"
#include "util/quoting.hpp"

namespace cudapick::cli {
namespace {

std::string describe_plan(const Answer& answer, const Command& command, const Environment& own,
                          const Console& console) {
  const auto heading = [&](const char* text) { return console.paint(Stream::output, Style::bold, text) + "\n"; };
  std::string text = heading("Mechanisms (--disable NAME turns one off)");
  std::vector<Strings> rows;
  for (const Mechanism& mechanism : answer.toolchain.value().handover.mechanisms) {
    append(rows, {{name_of(mechanism.kind), mechanism.action}, {"", "because " + mechanism.reason}});
  }
  for (const std::string& line : aligned(rows)) text += formatted("  {}\n", Console::printable(line));
  text += heading("Variables");
  for (const VariableChange& change : differences(own, command.environment)) {
    if (change.name.starts_with("CUDAPICK_STATE")) continue;
    const std::string before = value_of(own, change.name);
    const std::string shown = contains(before, ":") ? replaced(change.value.value_or(""), before, "$" + change.name)
                                                    : change.value.value_or("");
    text += Console::printable(change.value ? formatted("  {}={}\n", change.name, shown)
                                            : formatted("  {} is removed\n", change.name));
  }
  return command.arguments.empty()
             ? text
             : text + heading("Command") + formatted("  {}\n", Console::printable(sh_command(command.arguments)));
}

/// A program that meets a CUDA error often aborts. Any other signal has come from outside, or says enough.
bool has_failed_by_itself(const ProcessResult& result) {
  return result.ending == Ending::exited ? result.status != 0
                                         : result.ending == Ending::signalled && result.status == SIGABRT;
}

void explain_failure(Session& session, const LogReport& log, const Strings& words, Console& console) {
  const Diagnosis diagnosis = diagnose(session, log, {sh_command(words), true});
  console.end_progress();
  std::fputs(("\n" + describe(log, diagnosis, console, Stream::errors)).c_str(), stderr);
}

class Run {
 public:
  Run(Invocation& invocation, Session& session, const Environment& more)
      : m_invocation(invocation),
        m_console(invocation.console),
        m_words(invocation.operands),
        m_session(session),
        m_more(more) {}

  RunOutcome run() {
    std::optional<ProcessResult> result = stand_in();
    if (!result) result = run_plainly();
    if (m_tally) {
      // Only errors follow the closing line.
      const auto is_minor = [](const Finding& finding) { return finding.severity != Severity::error; };
      m_console.report(findings_of(m_tally->notes));
      m_console.report(filtered(m_findings, is_minor));
      std::erase_if(m_findings, is_minor);
      if (result->ending == Ending::exited) m_console.say(closing_line(*m_tally));
      m_tally->notes.replacements.clear();
      pass_on(*m_tally);
    }
    m_console.report(m_findings);
    return {m_answer.toolchain, *result, result->succeeded() && has_error(m_findings)};
  }

 private:
  std::optional<ProcessResult> stand_in() {
    if (m_words.empty() || m_session.needs().disabled.contains(MechanismKind::shims)) return std::nullopt;
    const auto start_tool = [this](Command command) {
      command.environment[k_stood_in_variable] = "1";
      return start(std::move(command));
    };
    const std::string search_path = without_shims(value_of(m_session.machine().environment(), "PATH"));
    return run_build_tool(m_session, {program_for_command(m_words[0], search_path),
                                      {m_words.begin() + 1, m_words.end()},
                                      [this](const Answer& answer) { report(answer); },
                                      start_tool});
  }

  ProcessResult run_plainly() {
    // Python's build back ends pass these to CMake.
    const Strings cmake_flags = shell_words(m_session.machine().variable("CMAKE_ARGS"));
    const Request request =
        request_from_cmake(request_from_assignments(m_session.machine(), m_session.request(), m_words),
                           parse_cmake_arguments(cmake_flags).definitions);
    const Path folder = m_words.empty() ? Path() : build_folder_of(m_words);
    report(folder.empty() ? m_session.pick(request) : build_system_of(folder)->pick_for(m_session, folder));
    if (leaves_build_alone(m_answer) && !m_words.empty()) {
      Command command{m_words, m_session.machine().environment()};
      command.arguments[0] = program_for_command(m_words[0], value_of(command.environment, "PATH")).string();
      return start(std::move(command));
    }
    if (!m_answer.toolchain) return {Ending::exited, static_cast<int>(ExitStatus::failed)};
    Toolchain toolchain = *m_answer.toolchain;
    if (can_watch(m_session.needs())) toolchain.handover = without_link_variables(std::move(toolchain.handover));
    Command command{m_words, m_session.environment_for(toolchain, request_for_command(request, toolchain, m_words))};
    if (!m_words.empty() && !m_invocation.has("dry-run"))
      command.arguments[0] = program_for_command(m_words[0], value_of(command.environment, "PATH")).string();
    if (!m_words.empty() && !m_invocation.has("dry-run")) {
      const Handover plan = plan_start(m_session.machine(), m_session.needs(), command, Purpose::building);
      command.environment = started(std::move(command.environment), plan);
    }
    PythonBuild python(m_session, toolchain, m_words);
    m_console.report(python.prepare(command, m_invocation.has("dry-run")));
    ProcessResult result = start(std::move(command), [&](const Strings& arguments) {
      if (const auto finding = python.judge_compile(arguments)) m_console.report({*finding});
    });
    std::vector<Finding> installed = python.finish(result);
    if (!m_invocation.has("no-audit") && is_audit_on(m_session.machine().environment())) append(m_findings, installed);
    return result;
  }

  void report(Answer answer) {
    for (Finding& finding : answer.findings) {
      if (finding.code == code::nvcc_not_found && !m_words.empty())
        finding.details.emplace_back("a program that is already built needs no nvcc: `cudapick start -- COMMAND`");
    }
    m_invocation.has("json") ? m_console.answer(answer_json(answer)) : announce(m_console, answer);
    m_answer = std::move(answer);
  }

  ProcessResult start(Command command, const CompileObserver& on_compile = {}) {
    if (m_invocation.has("dry-run")) {
      if (!m_invocation.has("json") && m_answer.toolchain)
        m_console.answer(describe_plan(m_answer, command, m_session.machine().environment(), m_console));
      return {};
    }
    if (command.arguments[0].empty()) return {};
    if (m_invocation.has("no-audit")) command.environment[k_no_audit_variable] = "1";
    for (const auto& [name, value] : m_more) command.environment[name] = value;
    if (!m_answer.toolchain) return run_attached(command);
    WatchedBuild build;
    const auto job = [&] { build = run_watched(m_session, m_answer.toolchain.value(), command, on_compile); };
    if (!m_invocation.has("explain")) {
      job();
    } else if (const LogReport log = read_output_of(job); has_failed_by_itself(build.result)) {
      explain_failure(m_session, log, m_words, m_console);
    }
    m_findings = std::move(build.findings);
    if (build.tally) (m_tally ? *m_tally : m_tally.emplace()).merge(std::move(*build.tally));
    return build.result;
  }

  Invocation& m_invocation;
  Console& m_console;
  const Strings& m_words;
  Session& m_session;
  const Environment& m_more;
  Answer m_answer;
  std::vector<Finding> m_findings;
  std::optional<Tally> m_tally;
};

}  // namespace

RunOutcome run_once(Invocation& invocation, Session& session, const Environment& more) {
  return Run(invocation, session, more).run();
}

}  // namespace cudapick::cli
