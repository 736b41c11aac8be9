#pragma once

#include "machine/machine.hpp"

namespace cudapick {

enum class Contents { programs, headers, libraries, prefixes, packages };

/// Tells the folders of other toolkits, and of other copies of the requested libraries, from a toolchain's own.
class ForeignFolders {
 public:
  ForeignFolders(Machine& machine, const Toolchain& toolchain) : m_machine(machine), m_toolchain(toolchain) {}

  /// Whether a build that searches this folder may get a part that was not chosen.
  [[nodiscard]] bool misleads(const Path& folder, Contents contents) const;
  /// Whether a misleading folder holds nothing else that the build may need.
  [[nodiscard]] bool can_drop(const Path& folder, Contents contents) const;
  /// A cuDNN that was copied into another toolkit, and was not asked for, may be what the build uses.
  [[nodiscard]] bool holds_unasked_library(const Path& folder) const;
  /// Whether it is part of another installed toolkit, and not merely a copy of some files.
  [[nodiscard]] bool lies_in_other_toolkit(const Path& folder) const;
  /// Names the first variable with a misleading entry; empty when there is none.
  [[nodiscard]] std::string misleading_variable(Contents contents) const;

 private:
  [[nodiscard]] bool has_other_headers(const Path& folder) const;
  [[nodiscard]] bool has_other_libraries(const Path& folder) const;

  Machine& m_machine;
  const Toolchain& m_toolchain;
};

/// The toolchain's own folders, which take the place of misleading ones.
struct OwnFolders {
  Path prefix;
  Path headers;
  Path libraries;
};

/// The search-path and flag variables that name misleading folders, with those dropped or put behind our own.
std::vector<VariableChange> cleaned_search_paths(Machine& machine, const ForeignFolders& foreign,
                                                 const OwnFolders& own);

}  // namespace cudapick
