#include "handover/launcher.hpp"

#include "catalog/titles.hpp"
#include "discover/nvcc_location.hpp"
#include "model/architecture_spelling.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

// Builds see the script's variables if they export ones of the same name, hence the prefix.
constexpr std::string_view k_read_arguments = R"sh(
cp_asked= cp_next= cp_named= cp_single=
cp_other_headers() { [ -e "$1/cuda_runtime_api.h" ] && ! [ "$1/cuda_runtime_api.h" -ef "$cp_view/include/cuda_runtime_api.h" ]; }
cp_other_libraries() { [ -e "$1/libcudart.so" ] && ! [ "$1/libcudart.so" -ef "$cp_view/lib/libcudart.so" ]; }

for cp_word do
  shift
  case $cp_next,$cp_word in
    -ccbin,*) cp_asked=$cp_word cp_next=; continue ;;
    ,-ccbin | ,--compiler-bindir) cp_next=-ccbin; continue ;;
    ,-ccbin=* | ,--compiler-bindir=*) cp_asked=${cp_word#*=}; continue ;;
    ,-arch* | ,--gpu-architecture* | ,-gencode* | ,--generate-code*) cp_named=yes ;;
    ,-ptx | ,--ptx | ,-cubin | ,--cubin | ,-E | ,--preprocess | ,-optix-ir | ,--optix-ir) cp_single=yes ;;
    # Our folders go ahead of another toolkit's.
    -I,*) cp_other_headers "$cp_word" && set -- "$@" "$cp_view/include-first" -I ;;
    -isystem,*) cp_other_headers "$cp_word" && set -- "$@" "$cp_view/include" -isystem ;;
    -L,*) cp_other_libraries "$cp_word" && set -- "$@" "$cp_view/lib" -L ;;
    ,-I?*) cp_other_headers "${cp_word#-I}" && set -- "$@" "-I$cp_view/include-first" ;;
    ,-isystem=*) cp_other_headers "${cp_word#*=}" && set -- "$@" -isystem "$cp_view/include" ;;
    ,-L?*) cp_other_libraries "${cp_word#-L}" && set -- "$@" "-L$cp_view/lib" ;;
    # CMake's Makefiles keep the folders in a file. Naming one as -isystem first cancels its -I there.
    ,-optf | ,--options-file) cp_next=-optf; continue ;;
    -optf,*)
      for cp_item in $(tr -d \" 2>/dev/null <"$cp_word"); do
        cp_item=${cp_item#-[IL]}
        cp_item=${cp_item#-isystem=}
        cp_other_libraries "$cp_item" && set -- "$@" "-L$cp_view/lib"
        cp_other_headers "$cp_item" && ! [ "$cp_item" -ef /usr/include ] &&
          set -- "$@" -isystem "$cp_view/include" -isystem "$cp_item"
      done
      set -- "$@" --options-file ;;
  esac
  case $cp_next,$cp_word in
    ,-I | ,-isystem | ,-L | ,-Xcompiler | ,-Xlinker | ,-Xptxas | ,-o) cp_next=$cp_word ;;
    *) cp_next= ;;
  esac
  set -- "$@" "$cp_word"
done

# CPATH comes before -isystem, which is how CMake names the toolkit.
cp_rest=${CPATH:+$CPATH:} cp_kept=
while [ -n "$cp_rest" ]; do
  cp_other_headers "${cp_rest%%:*}" && cp_kept=$cp_kept$cp_view/include-first:
  cp_kept=$cp_kept${cp_rest%%:*}: cp_rest=${cp_rest#*:}
done
[ -n "$cp_kept" ] && CPATH=${cp_kept%:}
)sh";

constexpr std::string_view k_consider_asked_host = R"sh(
# A build that names a particular compiler keeps it, if cudapick can prove it.
case $cp_asked in
  '' | "$cp_host" | "${CC-}" | "${CXX-}") ;;
  *) cp_asked=$(command -v "$cp_asked" || echo "$cp_asked")
     for cp_word in cc c++ gcc g++; do
       [ "$cp_asked" -ef "$(command -v $cp_word)" ] && cp_asked=
     done
     if [ -n "$cp_asked" ] && [ -x "$cp_view/libexec/cudapick" ]; then
       cp_asked=$("$cp_view/libexec/cudapick" __host "$cp_view/bin/nvcc" "$cp_asked" </dev/null) && cp_host=$cp_asked
     fi ;;
esac
)sh";

}  // namespace

std::string launcher_script(const Toolchain& toolchain, const Path& view, const Strings& link_flags) {
  // The versions are here so that ccache, which looks at this file, sees an upgrade.
  std::string script =
      formatted("#!/bin/sh\n# nvcc {} with {}. Written by cudapick; works without it.\ncp_view={} cp_host={}",
                toolchain.toolkit.version, replaced(title(toolchain.host), "\n", " "), sh_quoted(view.string()),
                sh_quoted(toolchain.host.cxx.string()));
  script += k_read_arguments;
  if (!toolchain.host_is_pinned) script += k_consider_asked_host;
  script += R"sh(
case ${NVCC_APPEND_FLAGS-} in *-ccbin* | *--compiler-bindir*) NVCC_APPEND_FLAGS="$NVCC_APPEND_FLAGS -ccbin \"$cp_host\"" ;; esac
)sh";
  if (const Strings flags = gencode_flags(toolchain.architectures); !flags.empty()) {
    script += formatted(
        R"sh(case ${{NVCC_PREPEND_FLAGS-}}${{NVCC_APPEND_FLAGS-}} in *-arch* | *-gencode* | *--generate-code*) cp_named=yes ;; esac
case $cp_named,$cp_single in
  ,) set -- {} "$@" ;;
  ,yes) set -- {} "$@" ;;
esac
)sh",
        sh_command(flags), sh_quoted(flags[0]));
  }
  return script +
         formatted("exec \"$cp_view/{}\" -ccbin \"$cp_host\" {} \"$@\"\n", k_view_nvcc, sh_command(link_flags));
}

std::string bare_launcher_script(const Path& view) {
  return formatted("#!/bin/sh\nexec {} \"$@\"\n", sh_quoted((view / k_view_nvcc).string()));
}

}  // namespace cudapick
