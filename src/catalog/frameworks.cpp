#include "catalog/frameworks.hpp"

namespace cudapick {

const std::vector<FrameworkKind>& framework_kinds() {
  static const std::vector<FrameworkKind> k_kinds = {
      {"torch", {"pytorch"}, "", "torch"},
      {"jax", {"jaxlib"}, R"(jax-cuda(\d\d)-plugin)", "jax[cuda13]"},
      {"cupy", {}, R"(cupy-cuda(\d\d)[x\d])", "cupy-cuda13x"},
  };
  return k_kinds;
}

const FrameworkKind* find_framework_kind(std::string_view name) {
  const std::string plain = lowercase(cleaned(name));
  for (const FrameworkKind& kind : framework_kinds()) {
    if (kind.name == plain || has(kind.other_names, plain)) return &kind;
  }
  return nullptr;
}

}  // namespace cudapick
