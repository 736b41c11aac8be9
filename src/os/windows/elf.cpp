#include "os/elf.hpp"

namespace cudapick {

// Nothing that Windows builds or loads is ELF.
std::optional<ElfFacts> read_elf(const Path& /*file*/) { return std::nullopt; }

}  // namespace cudapick
