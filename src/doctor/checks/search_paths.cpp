#include "catalog/codes.hpp"
#include "catalog/layouts.hpp"
#include "catalog/titles.hpp"
#include "catalog/variables.hpp"
#include "discover/cuda_files.hpp"
#include "discover/nvcc_location.hpp"
#include "discover/toolkits.hpp"
#include "doctor/checks/checks.hpp"
#include "os/shell_hints.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

std::optional<Origin> origin_on_path(const Toolkit& toolkit) {
  const auto found = std::ranges::find(toolkit.origins, Rank::search_path, &Origin::rank);
  return found == toolkit.origins.end() ? std::nullopt : std::optional(*found);
}

const Toolkit* first_on_path(const Inventory& inventory) {
  const Toolkit* first = nullptr;
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (origin_on_path(toolkit) && (first == nullptr || origin_on_path(toolkit) < origin_on_path(*first)))
      first = &toolkit;
  }
  return first;
}

std::string put_first(const Toolkit& toolkit) {
  if (k_on_windows) return formatted("`{} + $env:PATH`", set_hint("PATH", (toolkit.root / "bin;").string()));
  return formatted("`export PATH={}:\"$PATH\"`", sh_quoted((toolkit.root / "bin").string()));
}

void note_hidden(const Toolkit& first, const Toolkit& other, std::vector<Finding>& findings) {
  Strings variables;
  for (const Origin& origin : other.origins) {
    if (has(variables_that(Use::pins_toolkit), origin.source)) add_once(variables, origin.source);
  }
  // A distribution's nvcc is on PATH without anyone having chosen it.
  const bool is_unchosen = layout_kind(first.layout).is_distributions;
  const bool is_default = has(mapped(other.origins, &Origin::rank), Rank::system_default);
  const std::string remedy =
      formatted("for {}, {}; or build with `cudapick run -- COMMAND`", title(other), put_first(other));
  if (!variables.empty()) {
    findings.push_back({code::nvcc_shadowed, Severity::warning,
                        formatted("`nvcc` on PATH is {} ({}), but {} leads to {} ({}), so a build can mix the two",
                                  title(first), first.root, listed(variables, "and"), title(other), other.root),
                        remedy});
  } else if (other.version > first.version && (origin_on_path(other) || is_default)) {
    findings.push_back({code::nvcc_shadowed, is_unchosen ? Severity::warning : Severity::note,
                        formatted("`nvcc` on PATH is {} ({}), which hides the newer {} ({})", title(first), first.root,
                                  title(other), other.root),
                        remedy});
  }
}

void note_bare_link(Machine& machine, const Toolkit& first, std::vector<Finding>& findings) {
  const Path nvcc = machine.find_program("nvcc");
  if (locate_nvcc(machine, nvcc) != first.nvcc || runs_toolkit(machine, nvcc, first)) return;
  findings.push_back(
      {code::cuda_headers_not_found, Severity::warning,
       formatted("{} is a bare link to {}; called by that name, nvcc finds neither its headers nor its tools", nvcc,
                 first.nvcc),
       put_first(first)});
}

void note_foreign_headers(Machine& machine, const Toolkit& toolkit, std::vector<Finding>& findings) {
  for (const std::string& name : variables_that(Use::compiler_header_path)) {
    for (const Path& folder : machine.path_list(name)) {
      const Version release = release_of_headers(machine, folder);
      if (!release.known()) continue;
      if (release != toolkit.version.release()) {
        findings.push_back({code::toolkits_mixed, Severity::warning,
                            formatted("{} holds {}, with the headers of CUDA {}, but the toolkit is {}", name, folder,
                                      release, title(toolkit)),
                            formatted("take that folder out of {}, or build with `cudapick run -- COMMAND`", name)});
      }
      break;
    }
  }
}

}  // namespace

std::vector<Finding> check_search_paths(const Examination& examination) {
  std::vector<Finding> findings;
  const Toolkit* first = first_on_path(examination.inventory);
  for (const Toolkit& other : examination.inventory.toolkits) {
    if (first != nullptr && &other != first && other.defects.empty()) note_hidden(*first, other, findings);
  }
  if (examination.machine == nullptr) return findings;
  if (first != nullptr) note_bare_link(*examination.machine, *first, findings);
  if (const auto& toolchain = examination.answer.toolchain)
    note_foreign_headers(*examination.machine, toolchain->toolkit, findings);
  return findings;
}

}  // namespace cudapick
