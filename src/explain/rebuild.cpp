#include "explain/rebuild.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "handover/survey.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr size_t k_most_attempts = 6;

/// The user's own flags stay in force.
Request with_flags(Request request, const Request& flags) {
  for (const Setting& setting : flags.settings) {
    const Setting* own = request.strongest(setting.key);
    const bool is_typed = own != nullptr && own->origin.rank == Rank::flag;
    if (!is_typed) request.set(setting.key, setting.value);
    if (is_typed && setting.key == "with") request.set("with", own->value + "," + setting.value);
  }
  return request;
}

Strings typed_flags(const Request& request) {
  Strings words;
  for (const Setting& setting : request.settings) {
    if (setting.origin.rank != Rank::flag) continue;
    words.push_back("--" + setting.key);
    if (!setting.value.empty()) words.push_back(setting.value);
  }
  return words;
}

/// The advice's attempts, and then the same past the variables that pin a compiler or a toolkit.
std::vector<Request> widened(const SymptomContext& context, const Advice& advice) {
  std::vector<Request> attempts = advice.attempts;
  const Request first = attempts.at(0);
  if (!context.machine.variable("CUDAHOSTCXX").empty())
    attempts.push_back(with_flags(first, Request{}.set("host", "gcc")));
  if (first.strongest("cuda") == nullptr && first.strongest("for") == nullptr) {
    for (const Toolkit* toolkit : context.sound_toolkits())
      attempts.push_back(with_flags(first, Request{}.set("cuda", toolkit->version.release().text())));
  }
  attempts.resize(std::min(attempts.size(), k_most_attempts));
  return attempts;
}

/// The usual trial names the toolkit's folders itself. This one shows what a bare C++ compiler gets.
class BareTrial {
 public:
  BareTrial(Session& session, const Toolchain& toolchain, const Request& request, const Advice& advice)
      : m_toolchain(toolchain), m_lead(advice), m_environment(session.environment_for(toolchain, request)) {}

  /// The `NAME=VALUE` words with which it passes; nothing when it cannot be made to.
  [[nodiscard]] std::optional<Strings> needed_variables() const {
    if (passes(m_environment)) return Strings{};
    const Path include = m_toolchain.handover.root / "include";
    const std::string name = m_lead.links_driver ? "LIBRARY_PATH" : "CPATH";
    std::vector<Path> folders =
        m_lead.links_driver ? std::vector{m_toolchain.toolkit.stubs_dir} : std::vector{include, include / "cccl"};
    std::erase_if(folders, [](const Path& folder) { return file_status(folder).type != FileType::folder; });
    Strings entries = texts_of(folders);
    append(entries, split(value_of(m_environment, name), ":"));
    Environment environment = m_environment;
    environment[name] = joined(entries, ":");
    if (!passes(environment)) return std::nullopt;
    return Strings{"env", name + "=" + environment[name]};
  }

 private:
  [[nodiscard]] bool passes(const Environment& environment) const {
    const ScratchFolder scratch(environment);
    const std::string check = formatted("#if !__has_include(<{}>)\n#error\n#endif\n", m_lead.header);
    write_file(scratch.path() / "bare.cpp", (m_lead.header.empty() ? "" : check) + "int main() {}\n");
    const Compiler& compiler = project_of(m_toolchain);
    Command command = probe_command(
        {compiler.cxx.string(), "bare.cpp", m_lead.links_driver ? "-lcuda" : "-fsyntax-only"}, environment);
    command.folder = scratch.path();
    return run_captured(command).succeeded();
  }

  const Toolchain& m_toolchain;
  const Advice& m_lead;
  Environment m_environment;
};

/// A request that cannot even be put, as for a CPU-only torch, is a refusal like any other.
Answer answer_to(Session& session, const Request& request) {
  try {
    return session.pick(request);
  } catch (const Error& error) {
    if (error.finding().code == code::trial_interrupted) throw;
    return {.findings = {error.finding()}};
  }
}

std::string proof_of(const Toolchain& toolchain) {
  Strings parts = {title(toolchain.toolkit), title(toolchain.host)};
  for (const Library& library : toolchain.libraries) parts.push_back(title(library));
  return formatted("{} compiled, linked and started a test program{}", listed(parts, "and"),
                   toolchain.repaired_functions.empty() ? "" : ", with a corrected private copy of the header");
}

}  // namespace

Rebuild try_rebuilding(Session& session, const SymptomContext& context, const Advice& advice,
                       const FailedCommand& failed) {
  Rebuild rebuild;
  if (advice.attempts.empty()) return rebuild;
  for (const Request& attempt : widened(context, advice)) {
    const Request request = with_flags(session.request(), attempt);
    const Answer answer = answer_to(session, with_flags(request, advice.proof_only));
    // pip builds with a torch of its own, which is not to be seen from here.
    if (has(mapped(answer.findings, &Finding::code), code::torch_not_found) &&
        context.symptom.code == code::cuda_home_unset) {
      Advice without_torch = advice;
      without_torch.attempts = {Request{}};
      if (attempt.strongest("for") != nullptr) return try_rebuilding(session, context, without_torch, failed);
    }
    if (!answer.toolchain) {
      const auto error = std::ranges::find(answer.findings, Severity::error, &Finding::severity);
      if (!rebuild.refusal && error != answer.findings.end()) rebuild.refusal = *error;
      continue;
    }
    const Toolchain& toolchain = *answer.toolchain;
    if (toolchain.verdict != Verdict::works && context.symptom.code == code::intrinsics_undefined) continue;
    std::optional<Strings> variables = Strings{};
    if ((!advice.header.empty() || advice.links_driver) && !k_on_windows)
      variables = BareTrial(session, toolchain, request, advice).needed_variables();
    if (!variables) continue;
    if (failed.had_toolchain && variables->empty() && typed_flags(request) == typed_flags(session.request())) return {};

    Strings words = {"cudapick", "run"};
    append(words, typed_flags(request));
    words.emplace_back("--");
    append(words, *variables);
    return {Cure{formatted("{} {}", sh_command(words), failed.line.empty() ? "YOUR_BUILD_COMMAND" : failed.line),
                 proof_of(toolchain), failed.line.empty()}};
  }
  return rebuild;
}

}  // namespace cudapick
