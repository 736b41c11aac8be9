#include "discover/cxx_runtime.hpp"

#include "os/elf.hpp"

namespace cudapick {

CxxRuntime newest_runtime_versions(const Strings& symbol_versions) {
  const auto newest = [&](std::string_view prefix) {
    Version best;
    for (const std::string& name : symbol_versions) {
      if (name.starts_with(prefix))
        best = std::max(best, Version::parse(name.substr(prefix.size())).value_or(Version{}));
    }
    return best;
  };
  return {.glibcxx = newest("GLIBCXX_"), .cxxabi = newest("CXXABI_")};
}

CxxRuntime examine_cxx_runtime(Machine& machine, const Path& file) {
  if (machine.watch(file).type != FileType::file) return {};
  CxxRuntime runtime = newest_runtime_versions(machine.elf(file).value_or(ElfFacts{}).versions_defined);
  runtime.file = machine.real(file);
  return runtime;
}

}  // namespace cudapick
