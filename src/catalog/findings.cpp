#include "catalog/findings.hpp"

#include "catalog/libraries.hpp"

namespace cudapick {

namespace {

struct Row {
  /// Null in a section's heading.
  const char* code;
  const char* summary;
  const char* explanation = "";
  const char* remedy = "";
  const char* avoid = "";
};

constexpr Row k_rows[] = {
#define CUDAPICK_SECTION(title) {nullptr, title},
#define CUDAPICK_FINDING(name, ...) {#name, __VA_ARGS__},
#include "catalog/findings/all.def"
};

std::vector<FindingKind> kinds_for(const LibraryKind& library, const std::string& section) {
  const std::string how_to_get = library.is_fetchable()
                                     ? formatted("`cudapick install --with {}` fetches it", library.name)
                                     : "install NVIDIA's package or archive";
  return {
      {section, library.not_found_code(), formatted("{} was not found", library.title),
       "It is no part of the toolkit. It is not installed, or lies in a wheel or a private folder.",
       formatted("build under `cudapick run --with {}`; if there is none for this CUDA, {}", library.name, how_to_get)},
      {section, library.mismatch_code(),
       formatted("this {} is not the one that was built against, or is for another CUDA", library.title),
       "With several copies on a machine, the header, the linked library and the loaded library can each be a "
       "different one.",
       formatted("take the other copy's folder out of `LD_LIBRARY_PATH`, or rebuild under `cudapick run --with {}`",
                 library.name)}};
}

std::vector<FindingKind> all_kinds() {
  std::vector<FindingKind> kinds;
  const char* section = "";
  for (const Row& row : k_rows) {
    if (row.code == nullptr) {
      section = row.summary;
    } else {
      kinds.push_back({section, Code(row.code), row.summary, row.explanation, row.remedy, row.avoid});
    }
  }
  for (const LibraryKind* library : separate_libraries()) {
    if (std::ranges::find(kinds, library->not_found_code(), &FindingKind::code) == kinds.end())
      append(kinds, kinds_for(*library, "Other libraries"));
  }
  return kinds;
}

}  // namespace

const std::vector<FindingKind>& finding_kinds() {
  static const std::vector<FindingKind> k_kinds = all_kinds();
  return k_kinds;
}

const FindingKind* find_finding_kind(Code code) {
  const auto found = std::ranges::find(finding_kinds(), code, &FindingKind::code);
  return found == finding_kinds().end() ? nullptr : &*found;
}

const FindingKind& finding_kind(Code code) {
  const FindingKind* kind = find_finding_kind(code);
  if (kind == nullptr) throw std::logic_error(formatted("the catalogue lacks {}", code));
  return *kind;
}

}  // namespace cudapick
