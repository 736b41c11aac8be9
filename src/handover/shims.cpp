#include "handover/shims.hpp"

#include "util/quoting.hpp"

namespace cudapick {
namespace {

// A build may record a shim's path, and use it after cudapick has been removed. It then takes itself off PATH, so that
// neither a wrapper nor another shim finds it again.
constexpr std::string_view k_shim = R"sh(#!/bin/sh
# Lets cudapick see the build folder and the build's own flags.
[ -x {0} ] && exec {0} __shim {1} "$@"
cp_rest=$PATH: PATH=
while [ -n "$cp_rest" ]; do
  [ "${{cp_rest%%:*}}/{1}" -ef "$0" ] || PATH=$PATH${{PATH:+:}}${{cp_rest%%:*}}
  cp_rest=${{cp_rest#*:}}
done
exec {1} "$@"
)sh";

}  // namespace

Path plan_shims(Machine& machine, HandoverPlan& plan) {
  FileTree tree;
  for (const char* tool : {"cmake", "meson"}) {
    // Builds test for a tool by looking for it, so one that is missing gets no shim.
    if (!machine.programs(tool).empty())
      tree.write(tool, formatted(k_shim, sh_quoted(machine.program().string()), tool), true);
  }
  if (!tree.holds("cmake") && !tree.holds("meson")) return {};
  Path folder = machine.data_folder() / "shims" / tree.fingerprint().substr(0, 12);
  plan.folders[folder] = std::move(tree);
  return folder;
}

Path write_build_launcher(Machine& machine, const Handover& handover, const Path& builder) {
  const std::string script = formatted("#!/bin/sh\nexport CUDA_ROOT={0} PATH={0}/bin:\"$PATH\"\nexec {1} \"$@\"\n",
                                       sh_quoted(handover.root.string()), sh_quoted(builder.string()));
  const Path folder = machine.data_folder() / "builders" / digest(script).substr(0, 12);
  FileTree tree;
  tree.write(builder.filename(), script, true);
  tree.realise(folder);
  tree.watch(machine, folder);
  return folder / builder.filename();
}

}  // namespace cudapick
