#include "model/target.hpp"

#include "util/text.hpp"

namespace cudapick {

Driver Target::driver() const {
  Driver driver{cuda.known() ? cuda : Version{{99, 0}}};
  for (const int architecture : architectures) driver.gpus.push_back({"GPU of " + name, architecture});
  return driver;
}

Target target_of(const Inventory& snapshot, std::string name) {
  const System& system = snapshot.system;
  Target target{
      .name = std::move(name), .processor = system.processor, .glibc = system.glibc, .runtime = system.runtime};
  // The snapshots of cudapick 0.1 tell of the C libraries only through the system's own compiler.
  if (const auto& compiler = snapshot.project_compiler;
      !target.glibc.known() && compiler && compiler->cxx.parent_path() == "/usr/bin") {
    target.glibc = compiler->glibc;
    target.runtime = compiler->runtime;
  }
  if (!snapshot.driver) return target;
  target.cuda = snapshot.driver->cuda;
  for (const Gpu& gpu : snapshot.driver->gpus) add_once(target.architectures, gpu.architecture);
  std::ranges::sort(target.architectures);
  return target;
}

}  // namespace cudapick
