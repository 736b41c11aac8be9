#pragma once

#include <array>

#include "logs/lazy_pattern.hpp"
#include "logs/rules/rules.hpp"

namespace cudapick {

/// A rule whose message was found, and where its anchor lies in the squeezed text.
struct Match {
  const Rule* rule = nullptr;
  size_t start = 0;
  size_t end = 0;
};

/// Finds the first place of each rule's message. One pass with a hash finds the anchors, so the number of rules does
/// not slow it down, and a rule's expressions are compiled only once its anchor has been seen. Readers share one.
class Matcher {
 public:
  explicit Matcher(const std::vector<Rule>& rules);

  /// The rules that one log has matched so far.
  using Found = std::vector<bool>;

  /// Rules not matched before whose anchors start in `[from, to)`. The text around that gives their context.
  std::vector<Match> find(std::string_view squeezed, size_t from, size_t to, Found& found) const;

 private:
  static constexpr unsigned k_hash_bits = 16;

  /// An expression for one side of an anchor.
  struct Side {
    std::string expression;
    bool precedes = false;
    bool is_wanted = true;
    std::optional<LazyPattern> pattern;

    void prepare();
    [[nodiscard]] bool fits(std::string_view before, std::string_view after) const;
  };
  struct Sought {
    const Rule* rule = nullptr;
    std::vector<Side> sides;
  };
  struct Anchor {
    std::string text;
    /// Indexes into `m_sought`.
    std::vector<size_t> rules;
    /// All its rules' first sides as one expression for each direction, which turns most places away in one step.
    std::array<Side, 2> gates = {Side{"", false}, Side{"", true}};
    bool has_rule_without_gate = false;
  };

  static uint32_t hash_at(const char* text);
  void add_anchor(const std::string& text, const Sought& sought);
  void try_anchor(const Anchor& anchor, std::string_view squeezed, size_t position, Found& found,
                  std::vector<Match>& matches) const;

  std::vector<Sought> m_sought;
  /// Anchors whose first letters have one hash. The first bucket stays empty.
  std::vector<std::vector<Anchor>> m_buckets = {{}};
  std::vector<uint16_t> m_bucket_by_hash;
};

/// The text that `find` is given must go on for this many bytes after `to`.
inline constexpr size_t k_matcher_padding = 8;

}  // namespace cudapick
