#pragma once

#include "resolve/compiler_rules.hpp"
#include "resolve/search.hpp"

namespace cudapick {

/// What is the same for every toolkit of a search.
struct SearchTerms {
  const Inventory& inventory;
  const Needs& needs;
  const Shortlist& shortlist;
  const CompilerRules& rules;
  const Prover& prove;
  SearchDepth depth;
};

/// Searches the compilers and library copies for one toolkit. Sets the result's toolchain, or adds a setback to it.
void attempt_toolkit(const Toolkit& toolkit, Toolchain draft, const SearchTerms& terms, SearchResult& result);

}  // namespace cudapick
