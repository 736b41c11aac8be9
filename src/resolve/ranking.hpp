#pragma once

#include "cudapick/inventory.hpp"
#include "util/text.hpp"

// Total orders, so that the order of discovery never matters.
namespace cudapick {

void sort_toolkits(std::vector<const Toolkit*>& toolkits);
void sort_hosts(std::vector<const Compiler*>& hosts, const std::optional<Compiler>& project_compiler);
void sort_copies(std::vector<const Library*>& copies, const Toolkit& toolkit, bool static_first);

}  // namespace cudapick
