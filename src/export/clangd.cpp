#include <set>

#include "export/marked_block.hpp"
#include "export/renderers.hpp"

namespace cudapick {
namespace {

/// The common ones, and those that Clang would misread. It is told to pass over the rest in silence.
constexpr std::string_view k_nvcc_only_flags =
    "-forward-unknown-to-host-* --generate-* -gencode* -arch=* -code=* --gpu-* -ccbin* --compiler-* -rdc* "
    "--relocatable-device-code* -dc -dlto -G* -Werror* --Werror* -Xcompiler* -Xptxas* -Xcudafe* -Xfatbin* -Xnvlink* "
    "--expt-* -expt-* --extended-lambda -extended-lambda --use_fast_math -use_fast_math -lineinfo --options-file* "
    "-optf* --threads* --diag-* -maxrregcount* -allow-unsupported-compiler --default-stream* -default-stream* "
    "--restrict --keep* --ptxas-options* --device-* --Wno-* --compress* --fmad* --ftz* --prec-* --split-compile* "
    "--maxrregcount* --static-global-template-stub* -static-global-template-stub* --cudart* ";

std::string yaml_list(const Strings& items) {
  std::string text;
  for (const std::string& item : items) {
    if (item.find_first_of("\r\n") == std::string::npos) text += formatted("    - '{}'\n", replaced(item, "'", "''"));
  }
  return text;
}

std::string flags_fragment(const Strings& paths, const Strings& flags) {
  return formatted("---\nIf:\n  PathMatch:\n{}CompileFlags:\n  Add:\n{}", yaml_list(paths), yaml_list(flags));
}

/// CMake keeps nvcc's include folders in an options file, which clangd cannot read. Each source gets its own
/// first. Headers and new files have no command, and find theirs among those of all.
std::string include_fragments(const NvccSources& sources, const Strings& cuda_paths) {
  std::map<Strings, std::set<std::string>> paths_by_flags;
  Strings all;
  std::set<std::string> seen;
  for (const auto& [file, flags] : sources) {
    paths_by_flags[flags].insert(Pattern::escaped(file.generic_string()));
    for (const std::string& flag : flags) {
      if (seen.insert(flag).second) all.push_back(flag);
    }
  }
  std::string text;
  for (const auto& [flags, paths] : paths_by_flags) {
    if (!flags.empty() && flags != all) text += flags_fragment({paths.begin(), paths.end()}, flags);
  }
  return all.empty() ? "" : text + flags_fragment(cuda_paths, all);
}

}  // namespace

std::string with_clangd_fragments(const Settings& settings, const std::string& existing) {
  const Toolchain& toolchain = settings.toolchain;
  const std::vector<int>& known = toolchain.toolkit.architectures;
  // Clang's own default is one that newer toolkits lack.
  const int fallback = known.empty() || has(known, 75) ? 75 : known.front();
  const int architecture = toolchain.architectures.empty() ? fallback : toolchain.architectures.front().number;
  const Strings cuda_flags = {"-xcuda", "--cuda-path=" + settings.root(),
                              formatted("--cuda-gpu-arch=sm_{}", architecture), "--no-cuda-version-check",
                              "-Wno-unknown-cuda-version"};
  Strings cuda_paths = {R"(.*\.cuh?)"};
  for (const auto& [file, flags] : settings.nvcc_sources) {
    if (file.extension() != ".cu") cuda_paths.push_back(Pattern::escaped(file.generic_string()));
  }
  const std::string block = formatted("CompileFlags:\n  Add:\n{}{}  Remove:\n{}Diagnostics:\n  Suppress:\n{}{}",
                                      yaml_list(settings.compile_flags()), flags_fragment(cuda_paths, cuda_flags),
                                      yaml_list(split(k_nvcc_only_flags, " ")),
                                      yaml_list({"drv_unknown_argument", "drv_unknown_argument_with_suggestion",
                                                 "drv_unsupported_opt", "drv_unsupported_opt_with_suggestion"}),
                                      include_fragments(settings.nvcc_sources, cuda_paths));
  // The user's first fragment needs a mark before it, unless it has one or there is none.
  static const Pattern k_first_content(R"((?m)^[ \t]*([^#\s].*))");
  const std::string first = k_first_content.first_group(existing);
  return with_block(block, existing, first.empty() || first.starts_with("---") ? "" : "---\n");
}

}  // namespace cudapick
