#include "handover/windows/long_path.hpp"

#include <set>

#include "os/windows/paths.hpp"
#include "os/windows/process.hpp"

namespace cudapick::windows {

size_t longest_path_for(const Toolchain& toolchain) {
  // nvcc.profile adds three of the toolkit's folders, and nvcc the folder of cl.
  constexpr size_t k_spare = 64;
  return k_longest_cmd_line - 3 * toolchain.toolkit.root.native().size() - toolchain.host.cxx.native().size() - k_spare;
}

std::string shortened_path(Machine& machine, const std::string& value, size_t limit) {
  if (value.size() <= limit) return value;
  Strings entries;
  std::set<std::string> seen;
  for (const std::string& entry : split(value, ";")) {
    if (seen.insert(lowercase(tidy_path(cleaned(entry)).string())).second) entries.push_back(entry);
  }
  // From the end, where an entry matters least, and no further than is needed.
  const auto shorten = [&](const std::function<std::string(const Path&)>& shorter) {
    for (size_t index = entries.size(); index-- > 0 && joined(entries, ";").size() > limit;) {
      const Path folder = cleaned(entries[index]);
      if (folder.is_absolute()) entries[index] = shorter(folder);
      if (entries[index].empty()) entries.erase(entries.begin() + static_cast<ptrdiff_t>(index));
    }
  };
  shorten([&](const Path& folder) { return machine.is_folder(folder) ? folder.string() : ""; });
  shorten([](const Path& folder) { return short_path(folder).string(); });
  return joined(entries, ";");
}

}  // namespace cudapick::windows
