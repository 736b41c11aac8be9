#include "catalog/libraries.hpp"

#include "catalog/titles.hpp"
#include "doctor/checks/checks.hpp"
#include "resolve/fit.hpp"
#include "resolve/mending.hpp"
#include "runtime/runtime_only.hpp"

namespace cudapick {
namespace {

/// Whether compilers or the loader come upon it unasked. A copy in a wheel or a private prefix is in nobody's way.
bool is_in_the_way(const Library& library, const Toolkit* toolkit) {
  const Rank rank = library.origin().rank;
  if (library.prefix.parent_path().filename() == "nvidia" && !is_pin(rank)) return false;
  return rank != Rank::other || library.prefix == "/usr" || library.prefix == "/usr/local" ||
         (toolkit != nullptr && library.prefix == toolkit->root);
}

/// The Python environment's own copy is judged with its packages, unless a build is asked for.
bool serves_python(const Examination& examination, const Library& library) {
  const auto& report = examination.python;
  return report && !report->packages.empty() && !examination.asks_to_build && report->python.folder != "/usr" &&
         lies_under(library.prefix, report->python.folder);
}

std::string describe_copy(const Library& library) {
  return formatted("{} for CUDA {}: {}", title(library), library.cuda.major(), library.file);
}

void note_broken(const Examination& examination, const Library& library, const Toolkit* toolkit,
                 std::vector<Finding>& findings) {
  const auto defects = combined_defects(library);
  if (!defects) return;
  const LibraryKind& kind = library_kind(library.name);
  if (!is_pin(library.origin().rank) && (is_runtime_only(library) || serves_python(examination, library))) return;
  const bool misleads =
      is_pin(library.origin().rank) || (defects->code == kind.mismatch_code() && is_in_the_way(library, toolkit));
  const int major = toolkit != nullptr ? toolkit->version.major() : library.cuda.major();
  findings.push_back(
      {defects->code, misleads ? Severity::error : Severity::warning,
       formatted("the {} at {} is broken: {}", kind.title, library.prefix, defects->message),
       major == 0 ? "remove it, or install it again" : how_to_replace(examination.inventory.system, library, major)});
  if (is_pin(library.origin().rank)) findings.back().details = {library.origin().source + " names it"};
}

void note_rivals(const Examination& examination, const LibraryKind& kind, const Toolkit* toolkit,
                 std::vector<Finding>& findings) {
  std::vector<const Library*> copies;
  Strings builds;
  for (const Library& library : examination.inventory.libraries) {
    if (library.name != kind.name || library.is_static || !library.cuda.known() || !is_in_the_way(library, toolkit) ||
        serves_python(examination, library))
      continue;
    copies.push_back(&library);
    add_once(builds, formatted("{} {}", library.version, library.cuda.major()));
  }
  const Strings details = mapped(copies, [](const Library* copy) { return describe_copy(*copy); });
  if (builds.size() > 1) {
    findings.push_back(
        {kind.mismatch_code(), Severity::warning,
         formatted("{} different copies of {} are in reach, so a program can be built with one and load another",
                   builds.size(), kind.title),
         formatted("keep one, or build with `cudapick run --with {} -- COMMAND`", kind.name), details});
  } else if (!copies.empty() && toolkit != nullptr && copies[0]->cuda.major() != toolkit->version.major()) {
    findings.push_back(
        {kind.mismatch_code(), Severity::warning,
         formatted("the {} that builds find is for CUDA {}, but the toolkit is {}; they link, and fail when run",
                   kind.title, copies[0]->cuda.major(), title(*toolkit)),
         how_to_replace(examination.inventory.system, *copies[0], toolkit->version.major()), details});
  }
}

}  // namespace

std::vector<Finding> check_libraries(const Examination& examination) {
  const auto& toolchain = examination.answer.toolchain;
  const Toolkit* toolkit = toolchain ? &toolchain->toolkit : nullptr;
  std::vector<Finding> findings;
  for (const Library& library : examination.inventory.libraries) note_broken(examination, library, toolkit, findings);
  for (const LibraryKind& kind : library_kinds()) note_rivals(examination, kind, toolkit, findings);
  return findings;
}

}  // namespace cudapick
