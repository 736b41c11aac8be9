#include "watch/posix/embedded.hpp"

__asm__(
    ".pushsection .rodata\n"
    "cudapick_watcher_start:\n"
    ".incbin \"" CUDAPICK_WATCHER_FILE
    "\"\n"
    "cudapick_watcher_end:\n"
    ".popsection");

extern "C" __attribute__((visibility("hidden"))) const char cudapick_watcher_start[], cudapick_watcher_end[];

namespace cudapick {

std::string_view watcher_bytes() { return {cudapick_watcher_start, cudapick_watcher_end}; }

}  // namespace cudapick
