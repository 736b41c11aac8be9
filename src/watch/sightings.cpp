#include "watch/sightings.hpp"

#include "catalog/codes.hpp"
#include "codec/json.hpp"

namespace cudapick {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notes, dropped, added, left, replacements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, compiles, links, unchecked, toolkits, hosts, notes)

namespace {

std::string counted(int count, const char* noun) { return formatted("{} {}{}", count, noun, count == 1 ? "" : "s"); }

std::string all_of_them(const std::set<std::string>& names) { return listed({names.begin(), names.end()}, "and"); }

}  // namespace

bool SeenStep::has_output() const {
  return std::ranges::any_of(outputs, [](const std::string& output) { return is_file(output); });
}

void Tally::merge(Tally other) {
  compiles += other.compiles;
  links += other.links;
  unchecked += other.unchecked;
  toolkits.merge(other.toolkits);
  hosts.merge(other.hosts);
  notes.merge(std::move(other.notes));
}

std::string tally_text(const Tally& tally) { return json_text(tally, -1); }

Tally parse_tally(std::string_view text) { return Json::parse(text).get<Tally>(); }

std::vector<Finding> findings_of(const Notes& notes) {
  return mapped(notes.replacements, [](const std::string& text) {
    return Finding{code::flag_replaced, Severity::warning, text};
  });
}

std::string closing_line(const Tally& tally) {
  if (tally.compiles + tally.links == 0) return "cudapick saw no compile or link";
  std::string line =
      formatted("cudapick saw {} and {}", counted(tally.compiles, "compile"), counted(tally.links, "link"));
  if (tally.toolkits.empty()) return line + ", and none of them used CUDA";
  line += ", with " + all_of_them(tally.toolkits);
  if (!tally.hosts.empty()) line += " and " + all_of_them(tally.hosts);
  const Notes& notes = tally.notes;
  if (!notes.dropped.empty()) line += "; dropped " + all_of_them(notes.dropped);
  if (!notes.added.empty()) line += "; added " + all_of_them(notes.added);
  if (!notes.left.empty()) line += "; left files that are only for " + all_of_them(notes.left);
  if (tally.unchecked > 0) line += "; could not check " + counted(tally.unchecked, "object") + " of an earlier build";
  return line;
}

}  // namespace cudapick
