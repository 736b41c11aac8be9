#pragma once

#include "resolve/search.hpp"

namespace cudapick {

/// One line on why a toolkit was not taken.
std::string summary_of(const Setback& setback);

/// The error for a search that found nothing: what was needed, what was found, and what to do.
/// `suggest` accepts whatever no trial has already ruled out.
Finding explain_refusal(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist,
                        const SearchResult& result, const Prover& suggest);

}  // namespace cudapick
