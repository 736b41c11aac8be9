#include "discover/cxx_runtime.hpp"

#include "os/elf.hpp"

namespace cudapick {
namespace {

Version newest_symbol_version(const Strings& symbol_versions, std::string_view prefix) {
  Version best;
  for (const std::string& name : symbol_versions) {
    if (name.starts_with(prefix)) best = std::max(best, Version::parse(name.substr(prefix.size())).value_or(Version{}));
  }
  return best;
}

}  // namespace

CxxRuntime newest_runtime_versions(const Strings& symbol_versions) {
  return {.glibcxx = newest_symbol_version(symbol_versions, "GLIBCXX_"),
          .cxxabi = newest_symbol_version(symbol_versions, "CXXABI_")};
}

Version newest_glibc_version(const Strings& symbol_versions) {
  return newest_symbol_version(symbol_versions, "GLIBC_");
}

CxxRuntime examine_cxx_runtime(Machine& machine, const Path& file) {
  if (machine.watch(file).type != FileType::file) return {};
  CxxRuntime runtime = newest_runtime_versions(machine.elf(file).value_or(ElfFacts{}).versions_defined);
  runtime.file = machine.real(file);
  return runtime;
}

}  // namespace cudapick
