#include "catalog/codes.hpp"
#include "logs/rules/rules.hpp"

// Extensions that are compiled against the installed PyTorch.
namespace cudapick {

std::vector<Rule> torch_build_rules() {
  const std::string removed = R"((AT_CHECK|THC(State|uda|CeilDiv|_)\w{0,30}))";
  std::vector<Rule> rules = {
      {code::source_for_other_torch,
       removed + "<is undefined|was not declared|has not been declared|does not name a type>"},
      {code::source_for_other_torch,
       "(convert|conversion (function )?from)<const at::DeprecatedTypeProperties>to(c10|at)::ScalarType"},
      {code::source_for_other_torch, "<torch.utils.ffi is deprecated>"},
      advised({code::std_unsupported,
               R"(<compatible compiler is required to use|You need C++>(\d\d to compile)?(PyTorch|ATen))"},
              "raise `-std=c++NN` in the project's setup.py or CMakeLists.txt to the standard in the message, or build "
              "under `cudapick run --for torch`, which does so"),
      {code::gcc_too_old, "<build PyTorch with a too old version of GCC>"},
      after("(pip-build-env|get_requires_for_build|Getting requirements to build|builds-v0).{0,580}",
            {code::build_isolated, "<No module named torch>([^_.av]|$)", Weight::consequence}),
      {code::ninja_not_found, "<Ninja is required to load C++ extensions>"},
      {code::ninja_not_found, "<No such file or directory: ninja>", Weight::consequence, "", "", true},
  };
  append(rules, missing_header(code::source_for_other_torch, "THC/THC|TH/TH.h", R"([\w.]{0,30})"));
  return rules;
}

}  // namespace cudapick
