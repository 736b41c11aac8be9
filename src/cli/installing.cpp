#include "cli/installing.hpp"

#include "builds/python/python_build.hpp"
#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"

namespace cudapick::cli {
namespace {

constexpr size_t k_line_width = 110;

std::string licence_of(const Wanted& part) {
  if (part.kind == Wanted::Kind::toolkit || part.is_addition())
    return "NVIDIA's CUDA licence, https://docs.nvidia.com/cuda/eula/";
  if (part.kind == Wanted::Kind::library) return library_kind(part.name).licence;
  return part.name == "gcc" ? "GPL 3.0 with the GCC runtime exception" : "Apache 2.0 with the LLVM exception";
}

std::string download_size(const Offer& offer) {
  if (offer.size_is_guessed) return "roughly " + megabytes(offer.download_bytes);
  return offer.download_bytes == 0 ? "none; the packages are here already" : megabytes(offer.download_bytes);
}

std::string wrapped(const Strings& items, const std::string& indent) {
  Strings lines;
  for (const std::string& item : items) {
    if (!lines.empty() && indent.size() + lines.back().size() + item.size() < k_line_width) {
      lines.back() += ", " + item;
    } else {
      lines.push_back(item);
    }
  }
  return joined(lines, ",\n" + indent);
}

/// The command would install them anyway. First, they spare fetching NVIDIA's libraries a second time.
void install_locked_wheels(Invocation& invocation, Inheritance inheritance) {
  Session session(invocation.request(), invocation.session_options(inheritance));
  const Strings sync = command_for_locked_wheels(session, invocation.operands);
  if (sync.empty()) return;
  invocation.console.say("Installing the prebuilt packages of uv.lock first, to build with their libraries");
  const ProcessResult result = run_attached({sync, session.machine().environment()});
  if (result.succeeded()) return;
  throw Error({code::install_failed, Severity::error,
               formatted("uv could not install the prebuilt packages of uv.lock: it {}", result.how_it_ended()),
               "see its message above; `uv lock` brings the file up to date"});
}

}  // namespace

std::string describe_plan(const Plan& plan, const Console& console, Stream stream) {
  std::string text;
  for (const Offer& offer : plan.offers) {
    text += formatted("{} from {}, with {}\n", console.paint(stream, Style::bold, "To install: " + offer.title()),
                      offer.manager->source(), offer.manager->name());
    text += Console::printable(formatted("  packages  {}\n  download  {}\n  licence   {}\n",
                                         wrapped(offer.packages, std::string(12, ' ')), download_size(offer),
                                         licence_of(offer.part)));
  }
  if (!plan.system_command.empty()) {
    text += formatted("With root, the distribution has a {} too: `{}`\n",
                      plan.offers[0].part.kind == Wanted::Kind::host ? "compiler" : "toolkit", plan.system_command);
  }
  return text;
}

void install_unasked(Invocation& invocation, Inheritance inheritance) {
  Console& console = invocation.console;
  const auto say = [&](const std::string& line) { console.say(Console::printable(line)); };
  const auto approve = [&](const Plan& plan) {
    console.say(trimmed(describe_plan(plan, console, Stream::errors)));
    return !invocation.has("dry-run");
  };
  if (!invocation.has("dry-run")) install_locked_wheels(invocation, inheritance);
  const InstallOutcome outcome = install_missing(invocation.request(), invocation.session_options(inheritance),
                                                 InstallGoal::any_toolchain, {approve, say});
  std::vector<Finding> news;
  for (const Finding& finding : outcome.answer.findings) {
    if (has(std::array{code::install_failed, code::package_not_found, code::package_manager_not_found}, finding.code))
      news.push_back(finding);
  }
  // The command's own pick reports the rest.
  if (outcome.answer.toolchain || news.empty()) return console.report(news);
  Finding cause = news.back();
  const Finding& refusal = outcome.answer.findings.front();
  cause.details.insert(cause.details.begin(), refusal.message);
  if (news.size() > 1 || cause.code == code::install_failed) append(cause.details, refusal.details);
  throw Error(cause);
}

}  // namespace cudapick::cli
