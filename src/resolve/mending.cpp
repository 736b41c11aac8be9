#include "resolve/mending.hpp"

#include "catalog/distributions.hpp"
#include "catalog/libraries.hpp"
#include "resolve/remedies.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

std::string reinstall_command(const PackageFamily* family, const Version& release) {
  if (family == nullptr || (!release.known() && contains(family->nvidia_toolkit, "{}"))) return "";
  return replaced(family->reinstall, "{}",
                  replaced(family->nvidia_toolkit, "{}", formatted("{}-{}", release.major(), release.minor())));
}

}  // namespace

std::string how_to_mend(const System& system, const Toolkit& toolkit) {
  const Version release = toolkit.version.release();
  if (toolkit.layout == Layout::wheels && release.known()) {
    return formatted(
        "take all its wheels from one release: `pip install \"cuda-toolkit[nvcc,crt,nvvm,cudart,cccl]=={}.*\"`",
        release);
  }
  if (toolkit.layout == Layout::conda && release.known()) {
    return formatted("`conda install -p {} cuda-version={} cuda-nvcc cuda-cudart-dev`",
                     sh_quoted(toolkit.root.string()), release);
  }
  if (toolkit.layout == Layout::debian) return "`sudo apt install --reinstall nvidia-cuda-toolkit nvidia-cuda-dev`";
  const bool is_packaged = toolkit.root.parent_path() == "/usr/local" || toolkit.root == "/opt/cuda";
  const std::string flags = release.known() ? "--cuda " + release.text() : "";
  return "remove it if it is not wanted; or " +
         install_remedy("a whole one", is_packaged ? reinstall_command(package_family(system), release) : "", flags);
}

std::string how_to_replace(const System& system, const Library& library, int cuda_major) {
  const LibraryKind& kind = library_kind(library.name);
  const bool is_wheel = library.prefix.parent_path().filename() == "nvidia";
  const std::string major = std::to_string(cuda_major);
  if (is_wheel) return formatted("`pip install --force-reinstall {}`", replaced(kind.wheel, "{}", major));
  return install_remedy(formatted("a whole {} for CUDA {}", kind.title, major),
                        library_install_command(system, kind, cuda_major),
                        formatted("--cuda {} --with {}", major, library.name));
}

}  // namespace cudapick
