#include "explain/context.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "discover/nvcc_location.hpp"
#include "os/system.hpp"
#include "resolve/ranking.hpp"

namespace cudapick {
namespace {

const Toolkit* toolkit_of_nvcc(const SymptomContext& context, const Path& nvcc) {
  const Path own = nvcc.is_absolute() ? locate_nvcc(context.machine, nvcc) : Path();
  const auto found = std::ranges::find(context.inventory.toolkits, own, &Toolkit::nvcc);
  return own.empty() || found == context.inventory.toolkits.end() ? nullptr : &*found;
}

/// locate_nvcc runs wrapper scripts, so it may have a path from the log only if that is on PATH anyway.
const Toolkit* toolkit_of_logged_nvcc(const SymptomContext& context, const Path& nvcc) {
  if (!nvcc.is_absolute()) return nullptr;
  if (has(context.machine.programs("nvcc"), nvcc)) return toolkit_of_nvcc(context, nvcc);
  const auto found = std::ranges::find_if(context.inventory.toolkits, [&](const Toolkit& toolkit) {
    return context.machine.same_file(nvcc, toolkit.nvcc) ||
           context.machine.same_file(nvcc.parent_path().parent_path(), toolkit.root);
  });
  return found == context.inventory.toolkits.end() ? nullptr : &*found;
}

const Toolkit* toolkit_in_log(const SymptomContext& context, Strings& observations) {
  const Path root = context.path_in_log("root");
  const Path nvcc = context.path_in_log("nvcc");
  const std::optional<Version> release = Version::parse(context.symptom.fact("toolkit"));
  const auto agrees = [&](const Toolkit* toolkit) {
    return toolkit != nullptr && (!release || toolkit->version.release() == *release);
  };
  for (const Path& path : {root.empty() ? root : root / "bin" / program_file("nvcc"), nvcc}) {
    if (const Toolkit* toolkit = toolkit_of_logged_nvcc(context, path); agrees(toolkit)) return toolkit;
  }
  for (const Toolkit& toolkit : context.inventory.toolkits) {
    if (release && agrees(&toolkit)) return &toolkit;
  }
  if (release && context.symptom.code != code::vs_integration_missing) {
    observations.push_back(formatted("no CUDA {} is installed, so the log may come from another machine", *release));
  } else if (!root.empty()) {
    observations.push_back(formatted("no toolkit is in {}, so the log may come from another machine", root));
  }
  return nullptr;
}

}  // namespace

std::string located(const Toolkit& toolkit) { return formatted("{} at {}", title(toolkit), toolkit.root); }

std::vector<const Toolkit*> SymptomContext::sound_toolkits() const {
  std::vector<const Toolkit*> sound;
  for (const Toolkit& one : inventory.toolkits) {
    if (one.defects.empty()) sound.push_back(&one);
  }
  std::ranges::stable_sort(sound, std::greater<>(), &Toolkit::version);
  return sound;
}

Path SymptomContext::path_in_log(const std::string& fact) const {
  const std::string path = symptom.fact(fact);
  return replaced(path, "\\", "/").starts_with("//") ? "" : path;
}

SymptomContext with_toolkit(SymptomContext context, Strings& observations) {
  Machine& machine = context.machine;
  const Toolkit* on_path = toolkit_of_nvcc(context, machine.find_program("nvcc"));
  context.toolkit = toolkit_in_log(context, observations);
  if (context.toolkit != nullptr) {
    observations.push_back("the build used " + located(*context.toolkit));
  } else if (on_path != nullptr && observations.empty()) {
    context.toolkit = on_path;
    observations.push_back("the nvcc on PATH is " + located(*on_path));
  }
  std::vector<const Toolkit*> ranked = context.sound_toolkits();
  sort_toolkits(ranked);
  if (ranked.empty()) return context;
  const Toolkit& first = *ranked[0];
  if (context.toolkit == nullptr && observations.empty()) context.toolkit = &first;
  if (context.toolkit == nullptr || context.toolkit != on_path) return context;
  if (&first != on_path && is_pin(first.origin().rank)) {
    observations.push_back(
        formatted("it comes first on PATH, although {} names {}", first.origin().source, located(first)));
  } else if (const Toolkit& newest = *context.sound_toolkits()[0];
             newest.version > on_path->version && on_path->origin().rank > Rank::active_environment) {
    observations.push_back("it comes first on PATH, and hides " + located(newest));
  }
  return context;
}

}  // namespace cudapick
