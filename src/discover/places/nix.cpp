#include <map>

#include "catalog/libraries.hpp"
#include "discover/places/places.hpp"
#include "machine/typed_path.hpp"

// Store paths are HASH-NAME-VERSION[-OUTPUT], one per component and output.
namespace cudapick {

void add_nix_packages(Machine& machine, Places& places) {
  static const Pattern k_package(formatted(
      R"(\w{{32}}-((?:cuda[\d.]+-)?(?:cuda_nvcc|cudatoolkit|{}|gcc-wrapper|clang-wrapper)-[\d.-]*\d)(-dev|-include|-lib|-static|-bin)?)",
      separate_library_pattern()));
  const std::string named = machine.variable("NIX_STORE_DIR");
  std::map<std::string, std::vector<Path>> outputs;
  for (const Path& path : machine.children(named.empty() ? "/nix/store" : named, k_package)) {
    outputs[k_package.first_group(path.filename().string())].push_back(path);
  }
  for (const auto& [package, paths] : outputs) {
    for (const Path& path : paths) places.push_back({path, {Rank::other, 0, "Nix"}, paths});
  }
}

std::vector<Path> nix_companions(Machine& machine, const Path& prefix, const Version& release) {
  static const Pattern k_nvcc(R"(\w{32}-(cuda[\d.]+-)?cuda_nvcc-.*)");
  if (!k_nvcc.matches(prefix.filename().string())) return {};
  // A Nix shell lists the components that it was given. The store supplies the rest of the same release.
  std::vector<Path> companions = typed_paths(machine, machine.variable("CUDAToolkit_ROOT"));
  if (!has(companions, prefix)) companions.clear();
  const Pattern same_release(
      formatted(R"(\w{{32}}-(cuda{0}-(cuda_|lib)\w+-[\d.]+|(cuda_\w+|libcublas|libnvvm)-{0}\.[\d.]+)(-[a-z]+)?)",
                Pattern::escaped(release.text())));
  for (const Path& path : machine.children(prefix.parent_path(), same_release)) add_once(companions, path);
  std::erase_if(companions, [&](const Path& path) { return path == prefix || contains(path.string(), "cuda_compat"); });
  return companions;
}

}  // namespace cudapick
