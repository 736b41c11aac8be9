#include "model/architecture_spelling.hpp"

namespace cudapick {
namespace {

/// CMake before 4.0 and torch refuse a family's `f`. They get the number, and nvcc's launcher puts the letter back.
std::string variant_without_family(const Architecture& one) { return one.variant == "f" ? "" : one.variant; }

}  // namespace

std::string cmake_architectures(const std::vector<Architecture>& architectures) {
  const auto spelled = [](const Architecture& one) {
    std::string name = std::to_string(one.number) + variant_without_family(one);
    if (one.sass == one.ptx) return name;
    return name + (one.ptx ? "-virtual" : "-real");
  };
  return joined(mapped(architectures, spelled), ";");
}

std::string torch_architectures(const std::vector<Architecture>& architectures) {
  const auto spelled = [](const Architecture& one) {
    return formatted("{}.{}{}{}", one.number / 10, one.number % 10, variant_without_family(one), one.ptx ? "+PTX" : "");
  };
  return joined(mapped(architectures, spelled), ";");
}

Strings code_specifications(const std::vector<Architecture>& architectures) {
  Strings specifications;
  for (const Architecture& one : architectures) {
    if (one.sass) specifications.push_back(formatted("arch=compute_{0},code=sm_{0}", one.name()));
    if (one.ptx) specifications.push_back(formatted("arch=compute_{0},code=compute_{0}", one.name()));
  }
  return specifications;
}

Strings gencode_flags(const std::vector<Architecture>& architectures) {
  return mapped(code_specifications(architectures), [](const std::string& code) { return "-gencode=" + code; });
}

std::string flag_spelling(const Architecture& architecture) {
  if (!architecture.ptx) return architecture.name();
  return architecture.name() + (architecture.sass ? "+PTX" : "-virtual");
}

std::string describe(const std::vector<Architecture>& architectures) {
  const auto spelled = [](const Architecture& one) {
    return one.sass ? formatted("sm_{}{}", one.name(), one.ptx ? "+PTX" : "") : "compute_" + one.name();
  };
  return joined(mapped(architectures, spelled), ", ");
}

}  // namespace cudapick
