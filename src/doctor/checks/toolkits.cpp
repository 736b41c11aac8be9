#include "catalog/codes.hpp"
#include "catalog/layouts.hpp"
#include "catalog/titles.hpp"
#include "doctor/checks/checks.hpp"
#include "resolve/fit.hpp"
#include "resolve/mending.hpp"
#include "runtime/runtime_only.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

void note_dangling_link(const Examination& examination, const Path& link, std::vector<Finding>& findings) {
  const Path target = examination.machine->link_target(link);
  if (target.empty() || examination.machine->exists(link)) return;
  const auto& toolchain = examination.answer.toolchain;
  findings.push_back({code::nvcc_path_dangling, Severity::warning,
                      formatted("{} is a link to {}, which is gone; many Makefiles look only there", link, target),
                      toolchain && toolchain->toolkit.is_classic
                          ? formatted("`sudo ln -sfn {} {}`", sh_quoted(toolchain->toolkit.root.string()), link)
                          : formatted("`sudo rm {}`", link)});
}

}  // namespace

std::vector<Finding> check_toolkits(const Examination& examination) {
  std::vector<Finding> findings;
  for (const Toolkit& toolkit : examination.inventory.toolkits) {
    const auto defects = combined_defects(toolkit);
    if (!defects || is_runtime_only(examination.machine, toolkit)) continue;
    const Origin origin = toolkit.origin();
    const bool is_reached = origin.rank != Rank::other;
    findings.push_back({defects->code, is_reached ? Severity::error : Severity::warning,
                        formatted("the toolkit at {} is {}: {}", toolkit.root,
                                  toolkit.nvcc.empty() ? "half removed" : "broken", defects->message),
                        how_to_mend(examination.inventory.system, toolkit)});
    if (is_reached) findings.back().details = {"builds reach it through " + origin.source};
  }
  if (examination.machine == nullptr) return findings;
  for (const Path& link : default_roots()) note_dangling_link(examination, link, findings);
  return findings;
}

}  // namespace cudapick
