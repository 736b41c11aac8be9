#pragma once

#include <map>

#include "machine/machine.hpp"
#include "util/parallel.hpp"

namespace cudapick {

/// Anyone could have planted a program in a folder that everyone can write to. What the user named is trusted.
inline bool is_trusted(Machine& machine, const Path& file, const Origin& origin) {
  if (origin.rank <= Rank::preference) return true;
  return !machine.everyone_writes(file.parent_path()) && !machine.everyone_writes(machine.real(file).parent_path());
}

inline void add_origin(Part& part, const Origin& origin) {
  if (!has(part.origins, origin)) part.origins.insert(std::ranges::upper_bound(part.origins, origin), origin);
}

inline Defect defect(Code code, std::string message) { return {{code, Severity::error, std::move(message)}}; }
inline Defect lack(Code code, const std::string& file) { return {{code, Severity::error, "it lacks " + file}, file}; }

/// Parts that were sighted but not yet examined. Each is examined once, however many ways lead to it.
template <class Kind>
class Candidates {
 public:
  using Examine = std::function<Kind()>;

  void add(const std::string& identity, const Origin& origin, Examine examine) {
    const auto [entry, is_new] = m_index.try_emplace(identity, m_sightings.size());
    if (is_new) m_sightings.emplace_back();
    Sighting& sighting = m_sightings[entry->second];
    if (is_new || origin < sighting.origins.origin()) sighting.examine = std::move(examine);
    add_origin(sighting.origins, origin);
  }

  /// Drops all but the pins and the best of the rest.
  void keep_likely() {
    std::ranges::stable_sort(m_sightings, {}, [](const Sighting& sighting) { return sighting.origins.origin(); });
    const auto rest = std::ranges::find_if(m_sightings, [](const auto& s) { return !is_pin(s.origins.origin().rank); });
    if (rest != m_sightings.end()) m_sightings.erase(rest + 1, m_sightings.end());
    m_index.clear();
  }

  std::vector<Kind> examine_all() const {
    std::vector<Kind> parts(m_sightings.size());
    for_each_in_parallel(parts.size(), [&](size_t index) {
      parts[index] = m_sightings[index].examine();
      parts[index].origins = m_sightings[index].origins.origins;
    });
    return parts;
  }

 private:
  struct Sighting {
    Part origins;
    Examine examine;
  };
  std::map<std::string, size_t> m_index;
  std::vector<Sighting> m_sightings;
};

}  // namespace cudapick
