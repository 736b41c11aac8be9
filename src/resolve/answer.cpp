#include "resolve/answer.hpp"

#include <set>

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"
#include "resolve/fit.hpp"
#include "resolve/refusal.hpp"
#include "resolve/remedies.hpp"
#include "resolve/targets.hpp"

namespace cudapick {
namespace {

/// Only rejections have it, so it is not in the catalogue of findings.
constexpr Code k_outranked("outranked");

template <class Kind>
void note_overruled(const Pinned<Kind>& pinned, const char* what, std::vector<Finding>& findings) {
  for (const Pin<Kind>& pin : pinned.overruled) {
    findings.push_back({code::pin_overruled, Severity::warning,
                        formatted("{} names another {}; {} outranks it", pin.text, what, pinned.followed[0].text)});
  }
}

std::string reason_for_toolkit(const Toolkit& toolkit, const Shortlist& shortlist) {
  if (!shortlist.toolkits.followed.empty()) return "from " + shortlist.toolkits.followed[0].origin.source;
  const Origin origin = toolkit.origin();
  if (origin.rank == Rank::system_default) return "the system's default";
  return origin.rank == Rank::other ? "the newest that fits, from " + origin.source : "from " + origin.source;
}

std::string reason_for_host(const Toolchain& toolchain, const Shortlist& shortlist, const SearchResult& result) {
  if (!shortlist.compilers.followed.empty()) return "from " + shortlist.compilers.followed[0].origin.source;
  const Origin origin = toolchain.host.origin();
  if (origin.rank != Rank::other)
    return origin.via == Via::default_compiler ? "the default compiler" : "from " + origin.source;
  for (const Compiler* compiler : shortlist.compilers.parts) {
    const auto rejection = std::ranges::find(result.rejections, compiler->cxx, &Rejection::path);
    if (compiler->origin().rank == Rank::other || rejection == result.rejections.end()) continue;
    const Origin asked = compiler->origin();
    const std::string name =
        asked.via == Via::default_compiler ? "the default " + compiler->cxx.filename().string() : asked.source;
    return formatted("{} is {}; {}", name, rejection->title, rejection->reason);
  }
  return "the newest that works";
}

std::string reason_for_clang(const Toolchain& toolchain, const Setting& asked, const SearchResult& result) {
  const auto first = std::ranges::find_if(result.rejections, [](const Rejection& rejection) {
    return rejection.code == code::clang_rejects_toolkit || rejection.code == code::host_library_too_new;
  });
  if (first == result.rejections.end()) return "from " + asked.origin.source;
  if (first->path == toolchain.host.cxx)
    return formatted("from {}; its own standard library fails", asked.origin.source);
  return formatted("{} is {}, which fails with {}", first->path, first->title, title(toolchain.toolkit));
}

void note_project_compiler(const Compiler& own, const SearchResult& result, const Toolchain& toolchain,
                           std::vector<Finding>& findings) {
  Finding cause = combined_defects(own).value_or(
      Finding{.code = code::host_link_mismatch, .message = "it " + result.link_evidence});
  // Whoever asks for another processor expects another compiler than the default.
  if (cause.code == code::cross_compiler && own.origin().via == Via::default_compiler) return;
  if (toolchain.replaces_project_compiler) {
    cause.message =
        formatted("the project's compiler {} is replaced by {}, since {}", own.cxx, toolchain.host.cxx, cause.message);
  } else if (cause.code == code::cc1plus_missing) {
    cause.message = formatted("{} names {}, which was left out of the proof, since {}", own.origin().source, own.cxx,
                              cause.message);
    cause.remedy = formatted("if C++ files fail to compile, set it to {}", toolchain.host.cxx);
  } else {
    return;
  }
  cause.severity = Severity::warning;
  findings.push_back(std::move(cause));
}

/// The toolkit and the host compiler were tried with nvcc, which says little about this build.
void note_unknown_compiler(const Setting& asked, Answer& answer) {
  Toolchain& toolchain = answer.toolchain.value();
  toolchain.verdict = Verdict::unproved;
  answer.findings.push_back({code::compiler_unproved, Severity::warning,
                             formatted("{} is neither nvcc nor Clang, so it was not proved; only the nvcc of {} was",
                                       as_typed(asked), title(toolchain.toolkit))});
}

void note_caveats(const Inventory& inventory, const Needs& needs, const SearchResult& result,
                  const Toolchain& toolchain, std::vector<Finding>& findings) {
  const Toolkit& toolkit = toolchain.toolkit;
  if (toolchain.verdict == Verdict::limited) {
    const std::string flags = formatted("--cuda {}", toolkit.version.release());
    findings.push_back(
        {result.trial.code, Severity::warning,
         formatted("with {} as its host, {} {}", title(toolchain.host), title(toolkit), result.trial.evidence),
         "if the build needs that, " +
             install_remedy("another compiler", gcc_install_command(inventory.system, toolkit, inventory.compilers),
                            flags)});
  }
  if (!toolchain.repaired_functions.empty()) {
    findings.push_back(
        {has(toolchain.repaired_functions, "cospi") ? code::glibc_cospi : code::glibc_rsqrt, Severity::note,
         formatted("glibc {} and {} declare {} differently, so the build gets a corrected copy of crt/math_functions.h",
                   toolchain.host.glibc, title(toolkit), listed(toolchain.repaired_functions, "and"))});
  }
  if (inventory.project_compiler) note_project_compiler(*inventory.project_compiler, result, toolchain, findings);
  append(findings, running_caveats(toolchain, inventory, needs));
  const GpuFit fit = gpu_fit(toolkit, inventory.driver);
  if (fit.obstacle) {
    findings.push_back(*fit.obstacle);
    findings.back().toolkit = toolkit.root;
    findings.back().message =
        formatted("programs built with {} will not run on this machine: {}", title(toolkit), fit.obstacle->message);
  } else if (!fit.required.empty() && !needs.architectures && !toolchain.architectures.empty()) {
    findings.push_back(
        {code::ptx_too_new_for_driver, Severity::note,
         formatted("building for {}: {}", describe(toolchain.architectures), toolchain.architecture_reason)});
  }
  if (!needs.project_architectures || needs.architectures) return;
  for (const Architecture& architecture : needs.project_architectures->named) {
    const std::string reason = why_not_compilable(toolkit, architecture);
    if (reason.empty()) continue;
    findings.push_back({code::gpu_arch_unsupported, Severity::warning,
                        formatted("{} names an architecture that {} lacks: {}",
                                  needs.project_architectures->origin.source, title(toolkit), reason)});
    break;
  }
}

/// A part that could not be examined or that the user leans towards is never passed over in silence.
void note_passed_over(const SearchResult& result, std::vector<Finding>& findings) {
  for (const Setback& setback : result.setbacks) {
    const Origin origin = setback.toolkit->origin();
    const bool is_unexamined = setback.code == code::probe_failed;
    if (origin.rank == Rank::other && !is_unexamined) continue;
    findings.push_back({setback.code, is_unexamined ? Severity::warning : Severity::note,
                        formatted("passed over {} at {} (from {}): {}", title(*setback.toolkit), setback.toolkit->root,
                                  origin.source, summary_of(setback))});
    findings.back().toolkit = setback.toolkit->root;
  }
  for (const Rejection& rejection : result.rejections) {
    if (rejection.code != code::probe_failed) continue;
    findings.push_back(
        {rejection.code, Severity::warning, formatted("passed over {}: {}", rejection.path, rejection.reason)});
  }
}

std::vector<Rejection> all_rejections(const Inventory& inventory, const Shortlist& shortlist,
                                      const SearchResult& result) {
  std::vector<Rejection> rejections;
  std::set<const Toolkit*> tried;
  for (const Setback& setback : result.setbacks) {
    tried.insert(setback.toolkit);
    rejections.push_back(rejection_of(*setback.toolkit, {.code = setback.code, .message = summary_of(setback)}));
    if (rejections.size() < 200) append(rejections, setback.rejections);
  }
  append(rejections, result.rejections);
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (tried.contains(&toolkit) || (result.toolchain && result.toolchain->toolkit.root == toolkit.root)) continue;
    const bool is_admitted = has(shortlist.toolkits.parts, &toolkit);
    const Finding lower{
        .code = k_outranked,
        .message = is_admitted ? "it ranks lower" : shortlist.toolkits.followed[0].text + " rules it out"};
    rejections.push_back(rejection_of(toolkit, combined_defects(toolkit).value_or(lower)));
  }
  if (!result.toolchain) return rejections;
  const Toolchain& toolchain = *result.toolchain;
  std::set<Path> listed = {toolchain.host.cxx};
  for (const Rejection& rejection : result.rejections) listed.insert(rejection.path);
  const Finding lower{.code = k_outranked, .message = "it ranks lower"};
  for (const Compiler& compiler : inventory.compilers) {
    if (!listed.contains(compiler.cxx) && toolchain.cuda_compiler != CudaCompiler::clang)
      rejections.push_back(rejection_of(compiler, host_misfit(toolchain.toolkit, compiler).value_or(lower)));
  }
  for (const Library& library : toolchain.libraries) listed.insert(library.file);
  for (const Library& library : inventory.libraries) {
    if (listed.contains(library.file) || !has(mapped(toolchain.libraries, &Library::name), library.name)) continue;
    rejections.push_back(rejection_of(
        library,
        library_misfit(toolchain.toolkit, library, {.name = library.name, .or_shared = true}).value_or(lower)));
  }
  return rejections;
}

}  // namespace

Answer answer_of(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist,
                 const SearchResult& result) {
  Answer answer{result.toolchain, inventory.findings, all_rejections(inventory, shortlist, result)};
  if (!answer.toolchain) return answer;
  note_overruled(shortlist.toolkits, "toolkit", answer.findings);
  note_overruled(shortlist.compilers, "host compiler", answer.findings);
  for (const auto& copies : shortlist.libraries) note_overruled(copies, "copy", answer.findings);
  if (!shortlist.toolkits.followed.empty()) answer.toolchain->toolkit_pin = shortlist.toolkits.followed[0].origin.rank;
  answer.toolchain->toolkit_reason = reason_for_toolkit(answer.toolchain->toolkit, shortlist);
  answer.toolchain->host_reason = reason_for_host(*answer.toolchain, shortlist, result);
  if (needs.compiler && answer.toolchain->cuda_compiler == CudaCompiler::clang)
    answer.toolchain->host_reason = reason_for_clang(*answer.toolchain, needs.compiler->setting, result);
  if (needs.compiler && answer.toolchain->cuda_compiler == CudaCompiler::other)
    note_unknown_compiler(needs.compiler->setting, answer);
  note_passed_over(result, answer.findings);
  note_caveats(inventory, needs, result, *answer.toolchain, answer.findings);
  return answer;
}

}  // namespace cudapick
