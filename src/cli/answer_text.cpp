#include "cli/answer_text.hpp"

#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"

namespace cudapick::cli {
namespace {

std::string describe_proof(const Toolchain& toolchain) {
  if (toolchain.verdict == Verdict::unproved) return "none: a snapshot cannot be tried";
  return formatted("compiled, linked and started a test program in {:.1f} s{}", toolchain.proof_seconds,
                   toolchain.verdict == Verdict::limited ? ", but not with <immintrin.h>" : "");
}

}  // namespace

std::string describe_toolchain(const Toolchain& toolchain, const Console& console) {
  std::vector<Strings> rows = {{"toolkit", toolchain.toolkit.root.string(), toolchain.toolkit_reason},
                               {"host", toolchain.host.cxx.string(), toolchain.host_reason}};
  for (const Library& library : toolchain.libraries) {
    rows.push_back(
        {library.name, library.prefix.string(), formatted("{} for CUDA {}", title(library), library.cuda.major())});
  }
  if (!toolchain.architectures.empty())
    rows.push_back({"arch", describe(toolchain.architectures), toolchain.architecture_reason});
  rows.push_back({"proof", describe_proof(toolchain)});
  return formatted("{}\n  {}\n", console.paint(Stream::output, Style::good, found_line(toolchain)),
                   Console::printable(joined(aligned(rows), "\n  ")));
}

}  // namespace cudapick::cli
