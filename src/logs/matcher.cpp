#include "logs/matcher.hpp"

#include <bit>
#include <cstring>

namespace cudapick {
namespace {

constexpr size_t k_shortest_anchor = 6;
constexpr size_t k_side_length = 600;

}  // namespace

uint32_t Matcher::hash_at(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t letters = 0;
  std::memcpy(&letters, text, sizeof letters);
  // The shift in the factor pushes out the letters past the shortest anchor.
  constexpr uint64_t k_factor = 0x9E3779B97F4A7C15ULL << (8 * (sizeof letters - k_shortest_anchor));
  return static_cast<uint32_t>((letters * k_factor) >> (64 - k_hash_bits));
}

Matcher::Matcher(const std::vector<Rule>& rules) : m_bucket_by_hash(size_t{1} << k_hash_bits) {
  for (const Rule& rule : rules) {
    const Strings parts = split_exactly(replaced(replaced(rule.message, " ", ""), ">", "<"), '<');
    if (parts.size() != 3) throw std::logic_error("a rule needs one <anchor>: " + rule.message);
    Sought sought{&rule};
    for (const Side& side :
         {Side{parts[2], false, true}, Side{parts[0], true, true}, Side{rule.also_preceded, true, true},
          Side{rule.unless_followed, false, false}, Side{rule.unless_preceded, true, false}}) {
      if (!side.expression.empty()) sought.sides.push_back(side);
    }
    for (const std::string& text : split(lowercase(parts[1]), "|")) add_anchor(text, sought);
    for (Side& side : sought.sides) side.prepare();
    m_sought.push_back(std::move(sought));
  }
  for (std::vector<Anchor>& bucket : m_buckets) {
    for (Anchor& anchor : bucket) {
      for (Side& gate : anchor.gates) gate.prepare();
    }
  }
}

void Matcher::add_anchor(const std::string& text, const Sought& sought) {
  if (text.size() < k_shortest_anchor) throw std::logic_error("an anchor is too short: " + text);
  uint16_t& index = m_bucket_by_hash[hash_at((text + std::string(k_matcher_padding, ' ')).data())];
  if (index == 0) {
    index = static_cast<uint16_t>(m_buckets.size());
    m_buckets.emplace_back();
  }
  std::vector<Anchor>& bucket = m_buckets[index];
  const auto known = std::ranges::find(bucket, text, &Anchor::text);
  Anchor& anchor = known != bucket.end() ? *known : bucket.emplace_back(Anchor{text});
  anchor.rules.push_back(m_sought.size());
  if (sought.sides.empty() || !sought.sides[0].is_wanted) {
    anchor.has_rule_without_gate = true;
    return;
  }
  std::string& gate = anchor.gates.at(sought.sides[0].precedes ? 1 : 0).expression;
  const std::string choice = "(" + sought.sides[0].expression + ")";
  if (!gate.ends_with(choice)) gate += (gate.empty() ? "" : "|") + choice;
}

void Matcher::Side::prepare() {
  if (expression.empty()) return;
  // Tied to the anchor, so that a mismatch shows within a few letters.
  pattern.emplace(replaced(precedes ? "(?i:" + expression + ")$" : "^(?i:" + expression + ")", " ", ""));
}

bool Matcher::Side::fits(std::string_view before, std::string_view after) const {
  return pattern && (*pattern)->found_in(precedes ? before : after) == is_wanted;
}

void Matcher::try_anchor(const Anchor& anchor, std::string_view squeezed, size_t position, Found& found,
                         std::vector<Match>& matches) const {
  const auto open_rules = std::ranges::count_if(anchor.rules, [&](size_t index) { return !found[index]; });
  const size_t reach = std::min(position, k_side_length);
  const std::string_view before = squeezed.substr(position - reach, reach);
  const std::string_view after = squeezed.substr(position + anchor.text.size(), k_side_length);
  const auto fits = [&](const Side& side) { return side.fits(before, after); };
  if (open_rules > 2 && !anchor.has_rule_without_gate && std::ranges::none_of(anchor.gates, fits)) return;
  for (const size_t index : anchor.rules) {
    if (found[index] || !std::ranges::all_of(m_sought[index].sides, fits)) continue;
    found[index] = true;
    matches.push_back({m_sought[index].rule, position, position + anchor.text.size()});
  }
}

std::vector<Match> Matcher::find(std::string_view squeezed, size_t from, size_t to, Found& found) const {
  std::vector<Match> matches;
  found.resize(m_sought.size());
  const char* const text = squeezed.data();
  const uint16_t* const bucket_by_hash = m_bucket_by_hash.data();
  const auto bucket_at = [&](size_t position) { return bucket_by_hash[hash_at(text + position)]; };
  for (size_t position = from; position < to; ++position) {
    // Four places to a branch.
    while (position + 4 < to &&
           (bucket_at(position) | bucket_at(position + 1) | bucket_at(position + 2) | bucket_at(position + 3)) == 0)
      position += 4;
    const std::string_view rest = squeezed.substr(position);
    for (const Anchor& anchor : m_buckets[bucket_at(position)]) {
      const size_t last = anchor.text.size() - 1;
      if (last < rest.size() && rest[last] == anchor.text[last] && rest.starts_with(anchor.text))
        try_anchor(anchor, squeezed, position, found, matches);
    }
  }
  return matches;
}

}  // namespace cudapick
