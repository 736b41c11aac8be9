#include "sources/wanted.hpp"

#include "catalog/libraries.hpp"

namespace cudapick {

std::string Wanted::title() const {
  if (kind == Kind::library) return library_kind(name).title;
  if (name == "clang") return "Clang";
  return name == "gcc" || name == "cuda" ? uppercase(name) : name;
}

bool Wanted::is_addition() const { return kind == Kind::library && !library_kind(name).is_separate; }

std::string Wanted::describe() const {
  if (kind == Kind::cross_runtime) return formatted("the runtime of CUDA {} for {}", release, processor);
  std::string text(trimmed(title() + " " + versions.text()));
  const Strings extras = mapped(components, [](const LibraryNeed& need) {
    return std::string(trimmed(library_kind(need.name).title + " " + need.versions.text()));
  });
  if (!extras.empty()) text += " with " + listed(extras, "and");
  if (!processor.empty()) text += " for " + processor;
  if (newest_gcc) text += formatted(" with the library of GCC <={}", *newest_gcc);
  if (is_addition()) return formatted("{} for CUDA {}", text, release);
  return kind == Kind::library ? formatted("{} for CUDA {}", text, release.major()) : text;
}

std::string solver_constraint(const VersionRange& range) {
  const auto translated = [](const std::string& clause) {
    const std::string relation = clause.substr(0, clause.find_first_of("0123456789"));
    Version bound = Version::parse(clause.substr(relation.size())).value_or(Version{{0}});
    if (relation.empty() || relation == "!=") return formatted("{}{}.*", relation.empty() ? "==" : relation, bound);
    if (relation == ">=" || relation == "<") return clause;
    ++bound.parts.back();
    return (relation == ">" ? ">=" : "<") + bound.text();
  };
  return joined(mapped(split(range.text(), ","), translated), ",");
}

VersionRange narrowed(const VersionRange& range, const std::string& clauses) {
  return VersionRange::parse(range.text() + "," + clauses).value_or(range);
}

}  // namespace cudapick
