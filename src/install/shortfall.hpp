#pragma once

#include "resolve/search.hpp"
#include "sources/wanted.hpp"

// What a machine lacks for a request. No I/O: trials go through the prover.
namespace cudapick {

/// One way to a working toolchain.
struct Shortfall {
  /// Empty when nothing is lacking.
  std::vector<Wanted> parts;
  /// The distribution's own command for the first part, if it has one.
  std::string system_command;
};

class Shortfalls {
 public:
  Shortfalls(Inventory inventory, const Needs& needs, Prover prove);

  /// Ways that keep a toolkit which is here, fewest parts first. A toolkit whose programs would not run on this
  /// machine's GPU is listed only when `last_resort` is set, and no other is then.
  [[nodiscard]] std::vector<Shortfall> with_installed_toolkits(bool last_resort) const;
  /// Ways that fetch one of these versions of nvcc, best first.
  [[nodiscard]] std::vector<Shortfall> with_new_toolkits(const std::vector<Version>& offered) const;
  /// A host compiler to replace one with which this toolkit is only `limited`.
  [[nodiscard]] std::vector<Shortfall> with_better_host(const Toolkit& toolkit) const;

  /// Whether the pins leave room for any toolkit that is not here.
  [[nodiscard]] bool admits_new_toolkit() const;
  /// The versions that the strongest pin leaves.
  [[nodiscard]] VersionRange wanted_toolkits() const;
  /// The variables that tie the request to parts which are here, the toolkit's last.
  [[nodiscard]] Strings pinning_variables() const;

 private:
  [[nodiscard]] SearchResult attempt(const Toolkit& toolkit, const std::vector<LibraryNeed>& libraries) const;
  [[nodiscard]] std::vector<Wanted> hosts_for(const Toolkit& toolkit) const;
  [[nodiscard]] std::vector<LibraryNeed> components_to_fetch(const Toolkit& toolkit) const;
  [[nodiscard]] std::optional<std::vector<Wanted>> libraries_for(const Toolkit& toolkit, bool can_try) const;
  [[nodiscard]] std::vector<Shortfall> completed(const Shortfall& start, const Toolkit& toolkit, bool has_host,
                                                 bool can_try) const;
  [[nodiscard]] bool has_host_within_bounds(const Toolkit& toolkit) const;
  [[nodiscard]] Wanted cross_runtime_for(const Toolkit& toolkit) const;
  [[nodiscard]] bool meets_request(const Toolkit& toolkit) const;

  Inventory m_inventory;

  Needs m_needs;
  Prover m_prove;
};

}  // namespace cudapick
