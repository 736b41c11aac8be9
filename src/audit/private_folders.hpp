#pragma once

#include "audit/audit.hpp"

// A binary whose run path leads into a home or a temporary folder starts only for whoever built it.
namespace cudapick {

/// The parts that these linked files load from private folders, and how to do without. It is a warning for a file that
/// lies elsewhere, and a note for one in the same private folder. Files that are gone or are not ELF are passed over.
std::vector<Finding> private_dependencies(Machine& machine, const std::vector<Path>& files);

/// The same for one binary. A wheel's member has an empty `place`, and brings the libraries in `bundled`.
std::vector<Finding> private_dependencies(Machine& machine, const ElfFacts& elf, const Path& place,
                                          const Strings& bundled);

}  // namespace cudapick
