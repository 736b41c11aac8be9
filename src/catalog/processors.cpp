#include "catalog/processors.hpp"

namespace cudapick {
namespace {

const std::vector<CrossProcessor>& cross_processors() {
  static const std::vector<CrossProcessor> k_processors = {
      {"aarch64", {"sbsa-linux", "aarch64-linux"}, {53, 62, 72, 87, 101}, "cuda-cross-sbsa-{}"},
  };
  return k_processors;
}

}  // namespace

std::string processor_of_target(const std::string& target) {
  if (!contains(target, "-linux") || contains(target, "android")) return target;
  const std::string name = target.substr(0, target.find('-'));
  return name == "arm64" ? "aarch64" : replaced(name, "powerpc", "ppc");
}

const CrossProcessor* find_cross_processor(const std::string& name) {
  const auto found = std::ranges::find(cross_processors(), name, &CrossProcessor::name);
  return found == cross_processors().end() ? nullptr : &*found;
}

const CrossProcessor& cross_processor_of(const Path& target_folder) {
  for (const CrossProcessor& processor : cross_processors()) {
    if (has(processor.folders, target_folder.filename())) return processor;
  }
  throw std::logic_error(formatted("{} is for no known processor", target_folder));
}

}  // namespace cudapick
