#include "cudapick/version.hpp"

#include "util/pattern.hpp"

namespace cudapick {

std::optional<Version> Version::parse(std::string_view text) {
  Version version;
  for (const std::string& piece : split_exactly(text, '.')) {
    const auto number = parse_number(piece);
    if (!number) return std::nullopt;
    version.parts.push_back(*number);
  }
  return version;
}

std::string Version::text() const {
  return known() ? joined(mapped(parts, [](int part) { return std::to_string(part); }), ".") : "unknown";
}

std::optional<VersionRange> VersionRange::parse(std::string_view text) {
  static const Pattern k_space_after_relation(R"(([<>=])\s+)");
  static const Pattern k_clause(R"((>=|<=|==|!=|~=|=|>|<|)v?(\d+(?:\.\d+)*)(?:\.[*x])?(\+?))");
  VersionRange range;
  for (const std::string& word : split(k_space_after_relation.replace_all(lowercase(cleaned(text)), "\\1"), ", \t")) {
    const auto groups = k_clause.match(word);
    auto bound = groups ? Version::parse((*groups)[1]) : std::nullopt;
    if (!bound) return std::nullopt;
    std::string relation = (*groups)[0];
    if (!(*groups)[2].empty()) {
      if (!relation.empty()) return std::nullopt;
      relation = ">=";
    }
    if (relation == "~=") {
      range.m_clauses.push_back({">=", *bound});
      if (bound->parts.size() > 1) bound->parts.pop_back();
    }
    range.m_clauses.push_back({has(Strings{"=", "==", "~="}, relation) ? "" : relation, *bound});
  }
  if (range.m_clauses.empty()) return std::nullopt;
  return range;
}

bool VersionRange::contains(const Version& version) const {
  return std::ranges::all_of(m_clauses, [&](const Clause& clause) {
    if (!version.known()) return false;
    Version cut = version;
    cut.parts.resize(clause.bound.parts.size());
    if (clause.relation == "!=") return cut != clause.bound;
    if (cut == clause.bound) return clause.relation.size() != 1;
    return clause.relation.starts_with(cut < clause.bound ? '<' : '>');
  });
}

std::string VersionRange::text() const {
  return joined(mapped(m_clauses, [](const Clause& clause) { return clause.relation + clause.bound.text(); }), ",");
}

}  // namespace cudapick
