#include "builds/cmake/package.hpp"
#include "catalog/titles.hpp"
#include "cli/command.hpp"
#include "discover/python_environment.hpp"
#include "handover/shell.hpp"
#include "model/names.hpp"
#include "util/quoting.hpp"

// Commands that the CMake package and the Python module call.
namespace cudapick::cli {
namespace {

std::string described(const std::vector<Finding>& findings, Severity severity) {
  std::string text;
  for (const Finding& finding : findings) {
    if (finding.severity == severity) text += Console().describe(finding, Stream::errors);
  }
  return std::string(trimmed(text));
}

/// Takes a line `NAME=VALUE` for each CMake variable, and prints CMake code.
int answer_cmake(Invocation& invocation) {
  CMakeValues variables;
  for (const std::string& line : lines_of(invocation.operands[0])) {
    if (const size_t at = line.find('='); at != std::string::npos) variables[line.substr(0, at)] = line.substr(at + 1);
  }
  const auto [answer, code] = answer_cmake_package(variables, {process_environment(), own_program()});
  const auto text = [&findings = answer.findings](Severity severity) {
    return cmake_quoted(described(findings, severity));
  };
  invocation.console.answer(
      formatted("set(_cudapick_notes {})\nset(_cudapick_warnings {})\nset(_cudapick_error {})\n{}",
                text(Severity::note), text(Severity::warning), text(Severity::error), code));
  return answer.toolchain ? 0 : 1;
}

std::vector<Setting> settings_of_interpreter(const Invocation& invocation) {
  if (!invocation.has("interpreter")) return {};
  const Origin origin{Rank::command, 0, "Python"};
  return {{"python", invocation.value("interpreter"), origin},
          {k_python_path_key, invocation.value("packages"), origin}};
}

/// Prints names and values, each ended by NUL: Python reads that without importing a parser, and paths stay bytes.
int answer_python(Invocation& invocation) {
  std::string text;
  const auto add = [&](const std::string& name, const std::string& value) { text += name + '\0' + value + '\0'; };
  Answer answer;
  try {
    invocation.more_settings = settings_of_interpreter(invocation);
    Session session = invocation.session();
    const Request& request = session.request();
    answer = session.pick();
    if (answer.toolchain) {
      for (const auto& change : differences(process_environment(), session.environment_for(*answer.toolchain, request)))
        add((change.value ? "set." : "unset.") + change.name, change.value.value_or(""));
    }
  } catch (const Error& error) {
    answer = {.findings = {error.finding()}};
  }
  for (size_t index = 0; index < answer.findings.size(); ++index) {
    const Finding& finding = answer.findings[index];
    const std::string stem = formatted("finding.{}.", index);
    const Severity severity = finding.severity;
    add(stem + "code", finding.code);
    add(stem + "severity", name_of(severity));
    add(stem + "message", finding.message);
    add(stem + "remedy", finding.remedy);
    add(stem + "text", described({finding}, severity));
  }
  if (const auto& toolchain = answer.toolchain) {
    add("summary", found_line(*toolchain));
    add("verdict", name_of(toolchain->verdict));
    add("toolkit.version", toolchain->toolkit.version.text());
    add("toolkit.root", toolchain->toolkit.root.string());
    add("toolkit.nvcc", toolchain->toolkit.nvcc.string());
    add("host.family", lowercase(title(toolchain->host.family)));
    add("host.version", toolchain->host.version.text());
    add("host.cxx", toolchain->host.cxx.string());
    add("root", toolchain->handover.root.string());
    add("nvcc", toolchain->handover.nvcc.string());
    add("architectures", joined(mapped(toolchain->architectures, &Architecture::name), " "));
    add("libraries", joined(mapped(toolchain->libraries, &Library::name), " "));
    for (const Library& library : toolchain->libraries) {
      add(library.name + ".version", library.version.text());
      add(library.name + ".cuda", std::to_string(library.cuda.major()));
      add(library.name + ".include_dir", library.include_dir.string());
      add(library.name + ".library", library.file.string());
    }
  }
  invocation.console.answer(text);
  return answer.toolchain ? 0 : 1;
}

const Registration k_cmake(
    {.name = "__cmake", .operands = "VARIABLES", .fewest_operands = 1, .most_operands = 1, .run = answer_cmake});
const Registration k_python({.name = "__python",
                             .picks = true,
                             .options = {{"--interpreter", "PATH", "The running Python"},
                                         {"--packages", "FOLDERS", "Its sys.path"}},
                             .run = answer_python});

}  // namespace
}  // namespace cudapick::cli
