#pragma once

#include "os/elf.hpp"

namespace cudapick {

inline constexpr std::string_view k_archive_magic = "!<arch>\n";

/// The ELF objects in a static library, as far as it is whole, with their sections' offsets counted from its start.
/// Not on Windows.
std::vector<ElfFacts> read_archive_members(const Path& file);

}  // namespace cudapick
