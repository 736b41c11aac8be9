#include "cli/answer_text.hpp"

#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"

namespace cudapick::cli {
namespace {

std::string describe_proof(const Toolchain& toolchain) {
  if (toolchain.cuda_compiler == CudaCompiler::other) return formatted("none for {}", toolchain.unknown_compiler);
  if (toolchain.verdict == Verdict::unproved) return "none: a snapshot cannot be tried";
  if (!toolchain.was_started)
    return formatted("compiled and linked a test program in {:.1f} s, and did not start it", toolchain.proof_seconds);
  return formatted("compiled, linked and started a test program in {:.1f} s{}", toolchain.proof_seconds,
                   toolchain.verdict == Verdict::limited ? ", but not with <immintrin.h>" : "");
}

}  // namespace

std::string describe_toolchain(const Toolchain& toolchain, const Console& console) {
  const bool is_clang = toolchain.cuda_compiler == CudaCompiler::clang;
  std::vector<Strings> rows = {{"toolkit", toolchain.toolkit.root.string(), toolchain.toolkit_reason},
                               {is_clang ? "compiler" : "host", toolchain.host.cxx.string(), toolchain.host_reason}};
  if (is_clang && !toolchain.host.flags.empty()) rows.push_back({"flags", joined(toolchain.host.flags, " ")});
  if (!toolchain.mpi_wrapper.empty())
    rows.push_back({"mpi", toolchain.mpi_wrapper.string(), "runs the host compiler for nvcc"});
  if (toolchain.is_cross()) rows.push_back({"target", toolchain.toolkit.cudart.parent_path().string()});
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
