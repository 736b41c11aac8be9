#include "request/needs.hpp"
#include "util/pattern.hpp"

namespace cudapick {

std::optional<ArchitectureList> parse_architectures(std::string_view text) {
  static const Pattern k_spaced_ptx(R"(\s*\+\s*ptx)");
  static const Pattern k_item(R"((sm_?|compute_?|)([1-9]\d?)\.?(\d)([af]?)(\+ptx|-real|-virtual|))");
  ArchitectureList list;
  const Strings items = split(k_spaced_ptx.replace_all(lowercase(cleaned(text)), "+ptx"), ",; \t\r\n\"'");
  for (const std::string& item : items) {
    if (item == "native") {
      list.native = true;
      continue;
    }
    const auto groups = k_item.match(item);
    if (!groups) return std::nullopt;
    const bool only_ptx = (*groups)[0].starts_with("compute") || (*groups)[4] == "-virtual";
    const Architecture next{std::stoi((*groups)[1] + (*groups)[2]), (*groups)[3], !only_ptx,
                            only_ptx || (*groups)[4] == "+ptx"};
    // `12` is a slip for 12.0 or a CUDA version: no toolkit since CUDA 6 has anything below sm_20.
    if (next.number < 20) return std::nullopt;
    const auto same = std::ranges::find(list.named, next.name(), &Architecture::name);
    if (same == list.named.end()) {
      list.named.push_back(next);
    } else {
      *same = {next.number, next.variant, same->sass || next.sass, same->ptx || next.ptx};
    }
  }
  return items.empty() ? std::nullopt : std::optional(list);
}

}  // namespace cudapick
