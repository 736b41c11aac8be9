#include "explain/troubleshooting.hpp"

#include "catalog/findings.hpp"

namespace cudapick {

namespace {

std::string as_sentence(const std::string& phrase) {
  // Names such as nvcc and cuDNN keep their spelling.
  const bool is_name = has(Strings{"nvcc", "nvcc's", "ptxas", "cudapick", "cuDNN", "glibc", "libstdc++"},
                           phrase.substr(0, phrase.find(' ')));
  return (is_name ? phrase : uppercase(phrase.substr(0, 1)) + phrase.substr(1)) + ".";
}

}  // namespace

std::string troubleshooting_page() {
  std::string page =
      "# Troubleshooting\n\n"
      "<!-- Made from src/catalog/findings by `cudapick explain --markdown > docs/troubleshooting.md`. -->\n\n"
      "Every finding has a code, as in `error[gcc-too-new]`, and `cudapick explain CODE` prints its entry from this "
      "page.\n"
      "To learn the code of a failed build, and the cure on your machine, [give `explain` the log](explain.md).\n";
  std::string section;
  for (const FindingKind& kind : finding_kinds()) {
    if (kind.section != section) page += formatted("\n## {}\n", kind.section);
    section = kind.section;
    page += formatted("\n### {}\n\n{} {}\n\n- **Remedy:** {}.\n", kind.code, as_sentence(kind.summary),
                      kind.explanation, kind.remedy);
    if (!kind.avoid.empty()) page += formatted("- **Avoid:** {}.\n", kind.avoid);
  }
  return page;
}

}  // namespace cudapick
