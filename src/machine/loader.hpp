#pragma once

#include "machine/machine.hpp"

namespace cudapick {

/// Where the dynamic loader looks for a library when a program has no run path.
class Loader {
 public:
  explicit Loader(Machine& machine);

  /// Every copy, in the loader's order: in `library_path`, then in its cache, then in its own folders.
  [[nodiscard]] std::vector<Path> copies(const std::string& soname, const std::vector<Path>& library_path) const;
  /// The first of them, or an empty path.
  [[nodiscard]] Path find(const std::string& soname, const std::vector<Path>& library_path) const;

 private:
  Machine& m_machine;
  std::string m_cache_listing;
};

}  // namespace cudapick
