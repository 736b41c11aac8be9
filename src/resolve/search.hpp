#pragma once

#include "resolve/choose.hpp"
#include "resolve/pins.hpp"

namespace cudapick {

enum class Culprit { toolkit, host, library };

/// Why nothing could be built with one toolkit.
struct Setback {
  const Toolkit* toolkit = nullptr;
  Culprit culprit = Culprit::toolkit;
  /// The library that is lacking, for `Culprit::library`.
  LibraryNeed library;
  Code code;
  /// What is wrong with the toolkit itself.
  std::string reason;
  /// The compilers or copies that were considered.
  std::vector<Rejection> rejections;
};

/// The parts that a search may take, after the pins.
struct Shortlist {
  Pinned<Toolkit> toolkits;
  Pinned<Compiler> compilers;
  /// One for each of the needs' libraries.
  std::vector<Pinned<Library>> libraries;
};

struct SearchResult {
  std::optional<Toolchain> toolchain;
  /// For each toolkit that ranks higher, or for all when there is no toolchain.
  std::vector<Setback> setbacks;
  /// The compilers and copies that were passed over for the chosen toolkit.
  std::vector<Rejection> rejections;
  /// What the chosen toolchain's trial said.
  TrialResult trial;
  /// Why the project's compiler had to go.
  std::string link_evidence;
};

enum class SearchDepth { first_choice, exhaustive };

/// Walks toolkits, library copies and compilers in the order of their ranks until a trial passes.
SearchResult search(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist, const Prover& prove,
                    SearchDepth depth);

/// The architectures that `--arch` asks for, with `native` spelled out.
std::vector<Architecture> wanted_architectures(const std::optional<ArchitectureList>& list,
                                               const std::optional<Driver>& driver);

Rejection rejection_of(const Toolkit& toolkit, const Finding& reason);
Rejection rejection_of(const Compiler& compiler, const Finding& reason);
Rejection rejection_of(const Library& library, const Finding& reason);

}  // namespace cudapick
