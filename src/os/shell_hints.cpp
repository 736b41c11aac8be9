#include "os/shell_hints.hpp"

#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {

std::string unset_hint(const std::string& variable) {
  return k_on_windows ? formatted("$env:{} = $null", variable) : "unset " + variable;
}

std::string set_hint(const std::string& variable, const std::string& value) {
  return k_on_windows ? formatted("$env:{} = '{}'", variable, replaced(value, "'", "''"))
                      : formatted("export {}={}", variable, sh_quoted(value));
}

}  // namespace cudapick
