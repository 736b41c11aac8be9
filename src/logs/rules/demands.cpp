#include "catalog/codes.hpp"
#include "logs/rules/rules.hpp"

// Each project has words of its own for "this is not the version that I need". These rules know the kinds of sentence.
namespace cudapick {
namespace {

constexpr const char* k_or_later = R"((\+|(or|and)(higher|newer|later|above|greater|up)))";
constexpr const char* k_at_least = R"((\x3e=?|at least|of at least|greater than|higher than|newer than))";
constexpr const char* k_requires =
    "<requires|required|require a|we require|only support|must have|must be|needs a|needs to be|need at least>";

void add_demands(Code code, const Strings& messages, std::vector<Rule>& rules,
                 const std::string& unless_followed = "") {
  for (const std::string& message : messages) {
    for (Rule rule : error_or_remark(code, message)) {
      rule.unless_followed = unless_followed;
      rules.push_back(std::move(rule));
    }
  }
}

Strings on_the_toolkit() {
  const std::string release = R"((toolkit)?(version)?v?1\d(\.\d+)*)";
  return {
      "(CUDA|nvcc)" + release + k_or_later + "(is)?<required|needed>",
      "<requires CUDA|requires nvcc|needs CUDA|require CUDA>" + release + k_or_later,
      "<requires at least CUDA|need at least CUDA|needs at least CUDA>" + release,
      R"(<requires CUDA|needs CUDA|require CUDA>(toolkit|version){0,2}\x3e=)" + release,
      R"((CUDA|nvcc)(compiler|toolkit)?(version)?<must be at least|version must be>(\x3e=)?1\d)",
      R"((CUDA|nvcc)(toolkit|compiler|version|is|[\d.(),]){0,12}<too old>)",
      R"(<CUDA versions below|CUDA versions older than>[\d.]+(is|are)(not|no longer)supported)",
  };
}

Strings on_the_driver() {
  const std::string driver =
      R"((NVIDIA|CUDA|GPU)(display|graphics)?drivers?(version|is|are|may be|on your system|[\d.(),:]){0,14})";
  return {
      driver + "<too old|out of date|outdated|insufficient|not sufficient>",
      "<Insufficient>(CUDA|NVIDIA|GPU)driver",
      "NVIDIA<Insufficient driver>",
      R"(<minimum required|requires at least|requires NVIDIA|built for NVIDIA>(NVIDIA|CUDA)?driver)",
      "<Driver does not support the required|driver does not support CUDA|Please update your GPU driver|Please update "
      "your NVIDIA driver>",
  };
}

Strings on_the_gpu() {
  const std::string capability = R"(((CUDA|compute|device|GPU){1,2}(capabilit(y|ies)|arch(itecture)?)|sm_?))";
  const std::string number = R"(\(?(sm_?)?\d[\d.,a]*\)?)";
  const std::string generation = "(Pascal|Volta|Turing|Ampere|Ada|Hopper|Blackwell)";
  const std::string feature = "(b?float(8|16)|bf16|fp(4|8|16)|int8|half precision|flash ?attention)";
  const std::string filler = "(s|ed|an?|on|for|NVIDIA|GPUs?|devices?|with|of|minimum){0,6}";
  return {
      k_requires + filler + capability + "(of)?(" + k_at_least + number + "|" + number + k_or_later + ")",
      k_requires + filler + "(at least)?" + generation + "(GPU|arch|or|and|\\+)",
      capability + "(of)?(" + k_at_least + number + "|" + number + k_or_later + ")(GPUs?)?(is|are)?<required>",
      capability + R"((\x3c|below|less than|lower than))" + number + "(is|are)<not supported|unsupported>",
      "<minimum required|minimum supported|The minimum>" + capability,
      "(CUDA GPU|CUDA device|Your GPU|Your device)<is too old>",
      "<requires device with capability>",
      "(device|GPU|card|hardware|backend)s?<does not support|do not support|doesnt support>(efficient)?" + feature,
      feature + R"(\w{0,20}<not supported|unsupported>(on|in|by|for)(this|your|the current)(GPU|device|architecture))",
  };
}

/// TensorRT also says so of libraries that it then works with.
Strings on_a_library(const std::string& name) {
  return {"<compiled against|linked against|built against|compiled with>" + name +
          R"([a-z/]{0,12}[\d.]+,?but(running|loaded|found))"};
}

Strings on_the_build() {
  const std::string release = R"((version|toolkit|runtime|[:=(]){0,3}\d{1,2}\.\d[\d.]*\)?)";
  return {
      "<compiled with CUDA|built with CUDA|built for CUDA|compiled for CUDA|compiled against CUDA|built against CUDA>" +
          release + R"(,?(but|while|however).{0,60}(CUDA|runtime|version)[a-z:=(]{0,20}\d)",
      "<CUDA version mismatch|CUDA runtime version mismatch|mismatched CUDA version>",
  };
}

}  // namespace

std::vector<Rule> demand_rules() {
  std::vector<Rule> rules = {
      // It looks the release up in a table that ends before it.
      {code::toolkit_too_new, R"(<Triton only support CUDA>[\d.]+or higher,but got CUDA version:1[1-9])"},
  };
  add_demands(code::toolkit_too_old, on_the_toolkit(), rules, ".{0,30}for compute capability");
  add_demands(code::toolkit_too_new,
              {R"(<Unsupported CUDA|Unknown CUDA>(toolkit)?version:?1[2-9])",
               R"(CUDA(toolkit)?(version)?:?1[2-9][\d.]*(is)?<not supported|not yet supported>)"},
              rules);
  add_demands(code::driver_too_old, on_the_driver(), rules);
  add_demands(code::gpu_arch_too_low, on_the_gpu(), rules);
  add_demands(code::cudnn_mismatch, on_a_library("cuDNN"), rules);
  add_demands(code::wheels_too_old, on_a_library("cuBLAS"), rules);
  add_demands(code::package_cuda_mismatch, on_the_build(), rules);
  return rules;
}

}  // namespace cudapick
