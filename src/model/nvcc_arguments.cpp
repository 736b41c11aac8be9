#include "model/nvcc_arguments.hpp"

#include <array>

namespace cudapick {
namespace {

struct NvccOption {
  std::string_view name;
  std::string_view long_name;
  bool takes_value = true;
};

// Every option whose value may be the next word, and the switches that are read or could be taken for `-l` or `-o`.
constexpr auto k_nvcc_options = std::to_array<NvccOption>({
    {"-o", "--output-file"},
    {"-include", "--pre-include"},
    {"-l", "--library"},
    {"-D", "--define-macro"},
    {"-U", "--undefine-macro"},
    {"-I", "--include-path"},
    {"-isystem", "--system-include"},
    {"-L", "--library-path"},
    {"-odir", "--output-directory"},
    {"-ccbin", "--compiler-bindir"},
    {"-arbin", "--archiver-binary"},
    {"-cudart", "--cudart"},
    {"-cudadevrt", "--cudadevrt"},
    {"-ldir", "--libdevice-directory"},
    {"-target-dir", "--target-directory"},
    {"-opt-info", "--optimization-info"},
    {"-O", "--optimize"},
    {"-Ofc", "--Ofast-compile"},
    {"-dopt", "--dopt"},
    {"-x", "--x"},
    {"-std", "--std"},
    {"-m", "--machine"},
    {"-MF", "--dependency-output"},
    {"-MT", "--dependency-target-name"},
    {"-Xcompiler", "--compiler-options"},
    {"-Xlinker", "--linker-options"},
    {"-Xarchive", "--archive-options"},
    {"-Xptxas", "--ptxas-options"},
    {"-Xnvlink", "--nvlink-options"},
    {"-Xcudafe", "--cudafe-options"},
    {"-Xfatbin", "--fatbin-options"},
    {"-Xcicc", "--cicc-options"},
    {"-t", "--threads"},
    {"-split-compile", "--split-compile"},
    {"-keep-dir", "--keep-dir"},
    {"-time", "--time"},
    {"-run-args", "--run-args"},
    {"-arch", "--gpu-architecture"},
    {"-code", "--gpu-code"},
    {"-gencode", "--generate-code"},
    {"-rdc", "--relocatable-device-code"},
    {"-e", "--entries"},
    {"-maxrregcount", "--maxrregcount"},
    {"-default-stream", "--default-stream"},
    {"-Werror", "--Werror"},
    {"-diag-error", "--diag-error"},
    {"-diag-suppress", "--diag-suppress"},
    {"-diag-warn", "--diag-warn"},
    {"-optf", "--options-file"},
    {"-c", "--compile", false},
    {"-dc", "--device-c", false},
    {"-dw", "--device-w", false},
    {"-dlink", "--device-link", false},
    {"-link", "--link", false},
    {"-lib", "--lib", false},
    {"-cuda", "--cuda", false},
    {"-cubin", "--cubin", false},
    {"-fatbin", "--fatbin", false},
    {"-ptx", "--ptx", false},
    {"-optix-ir", "--optix-ir", false},
    {"-ltoir", "--ltoir", false},
    {"-E", "--preprocess", false},
    {"-M", "--generate-dependencies", false},
    {"-MM", "--generate-nonsystem-dependencies", false},
    {"-dlto", "--dlink-time-opt", false},
    {"-lto", "--lto", false},
    {"-lineinfo", "--generate-line-info", false},
    {"-dryrun", "--dryrun", false},
    {"-V", "--version", false},
});

const NvccOption* nvcc_option_named(std::string_view name) {
  const auto* found =
      std::ranges::find(k_nvcc_options, name, name.starts_with("--") ? &NvccOption::long_name : &NvccOption::name);
  return found == k_nvcc_options.end() ? nullptr : found;
}

Argument take_nvcc_argument(const Strings& words, size_t index) {
  const std::string& word = words[index];
  if (!word.starts_with('-') || word == "-") return {"", word, index, index};
  const size_t equals = word.find('=');
  if (const NvccOption* option = nvcc_option_named(std::string_view(word).substr(0, equals))) {
    const std::string name(option->name);
    if (equals != std::string::npos) return {name, word.substr(equals + 1), index, index};
    if (option->takes_value && index + 1 < words.size()) return {name, words[index + 1], index, index + 1};
    return {name, "", index, index};
  }
  if (contains("ILlDU", word.substr(1, 1))) return {word.substr(0, 2), word.substr(2), index, index};
  return {word, "", index, index};
}

}  // namespace

std::vector<Argument> nvcc_arguments(const Strings& words) {
  std::vector<Argument> arguments;
  for (size_t index = 0; index < words.size(); index = arguments.back().last + 1)
    arguments.push_back(take_nvcc_argument(words, index));
  return arguments;
}

Strings nvcc_list(std::string_view value) { return split(value, ",[]\""); }

}  // namespace cudapick
