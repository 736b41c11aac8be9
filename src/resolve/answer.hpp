#pragma once

#include "resolve/search.hpp"

namespace cudapick {

/// A search's result as the user gets it: why each part was taken, what to beware of, and what was not taken.
Answer answer_of(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist,
                 const SearchResult& result);

}  // namespace cudapick
