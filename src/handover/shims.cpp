#include "handover/shims.hpp"

#include "handover/view.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

// A build may record a shim's path, and use it after cudapick has been removed. The variables have a prefix, since the
// tool sees them if the user exports ones of the same name.
constexpr std::string_view k_shim = R"sh(#!/bin/sh
{0}
cp_rest=$PATH:
while [ -n "$cp_rest" ]; do
  cp_folder=${{cp_rest%%:*}} cp_rest=${{cp_rest#*:}}
  case $cp_folder in {2}/*) continue ;; esac
  [ -x "$cp_folder/{1}" ] && exec "$cp_folder/{1}" "$@"
done
echo "{1}: not found" >&2
exit 127
)sh";

constexpr std::string_view k_call_cudapick = R"sh(# Lets cudapick see the build folder and the build's own flags.
[ -x {0} ] && exec {0} __shim {1} "$@")sh";

// Where nvcc or the root is spelled out too, the whole build has that toolkit, and changing a part would make a mix.
constexpr std::string_view k_read_makefiles =
    R"sh(# Gives a Makefile that spells out /usr/local/cuda's folders compilers that look in the chosen ones first.
cp_folder=. cp_file= cp_next=
for cp_word do
  case $cp_next,$cp_word in
    -C,* | --directory,*) cp_folder=$cp_word ;;
    -f,* | --file,*) cp_file=$cp_word ;;
    *,-C?*) cp_folder=${cp_word#-C} ;;
    *,--directory=*) cp_folder=${cp_word#*=} ;;
    *,--file=*) cp_file=${cp_word#*=} ;;
  esac
  cp_next=$cp_word
done
cp_lines() (
  CDPATH= cd -- "$cp_folder" 2>/dev/null &&
    grep -Ehs "^[^#]*/usr/local/cuda($1)" -- "$cp_file" GNUmakefile [Mm]akefile* *.mk
)
cp_takes_its_nvcc() { cp_lines '/bin|/?[[:space:]]*(#|$)' | grep -Eqv '^[[:space:]]*CUDA(_HOME|_?PATH)[[:space:]]*\?='; }
case ":$PATH: $* " in
  *:"${0%/*}/compilers":* | *=/usr/local/cuda[\ /]*) ;;
  *) [ -n "$(cp_lines '/include|/lib')" ] && ! cp_takes_its_nvcc && PATH=${0%/*}/compilers:$PATH ;;
esac)sh";

// The version is here so that ccache, which looks at this file, sees an upgrade.
constexpr std::string_view k_lead_spelled_folders = R"sh(# Puts the chosen folders ahead of /usr/local/cuda's, for {0}.
case " $* " in *[\ Im]/usr/local/cuda/include*) set -- "$@" {1} ;; esac
case " $* " in *[\ L]/usr/local/cuda/lib*) set -- {2} "$@" ;; esac
# ccache, under a compiler's name, would find this script again.
case $PATH in *"${{0%/*}}":*) PATH=${{PATH%%"${{0%/*}}":*}}${{PATH#*"${{0%/*}}":}} ;; esac)sh";

}  // namespace

Path plan_shims(Machine& machine, const Toolchain& toolchain, const Path& overriding_view, HandoverPlan& plan) {
  const Path parent = machine.data_folder() / "shims";
  FileTree tree;
  std::string identity;
  const auto add = [&](const Path& file, std::string_view work) {
    const std::string tool = file.filename().string();
    // Builds test for a tool by looking for it, so one that is missing gets no shim.
    if (machine.programs(tool).empty()) return;
    const std::string script = formatted(k_shim, work, tool, sh_quoted(parent.string()));
    tree.write(file, script, true);
    identity += script;
  };
  for (const char* tool : {"cmake", "meson"})
    add(tool, formatted(k_call_cudapick, sh_quoted(machine.program().string()), tool));
  if (!overriding_view.empty()) {
    add("make", k_read_makefiles);
    const std::string work = formatted(k_lead_spelled_folders, project_of(toolchain).version,
                                       sh_command(headers_over(overriding_view, "/usr/local/cuda/include")),
                                       sh_command(libraries_first(overriding_view)));
    for (const char* tool : {"cc", "c++", "gcc", "g++", "clang", "clang++"}) add(Path("compilers") / tool, work);
  }
  if (identity.empty()) return {};
  Path folder = parent / digest(identity).substr(0, 12);
  plan.folders[folder] = std::move(tree);
  return folder;
}

Path write_build_launcher(Machine& machine, const Handover& handover, const Path& builder) {
  const std::string script = formatted("#!/bin/sh\nexport CUDA_ROOT={0} PATH={0}/bin:\"$PATH\"\nexec {1} \"$@\"\n",
                                       sh_quoted(handover.root.string()), sh_quoted(builder.string()));
  const Path folder = machine.data_folder() / "builders" / digest(script).substr(0, 12);
  FileTree tree;
  tree.write(builder.filename(), script, true);
  tree.realise(machine, folder);
  return folder / builder.filename();
}

}  // namespace cudapick
